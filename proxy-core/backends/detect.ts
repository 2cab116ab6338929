import { sameUrl } from '../base/same-url';
import type { Backend } from '../contract/config';
import type { DetectedEngine } from '../contract/fleet';
import type { Fleet } from './fleet';
import { KINDS } from './kinds';

const PATIENCE_SECONDS = 1.5;

/** Looks for each local kind on its usual loopback port. */
export async function detectEngines(fleet: Fleet, backends: readonly Backend[]): Promise<DetectedEngine[]> {
  const looks = KINDS.map(async ({ id: kind, usualPort }): Promise<DetectedEngine[]> => {
    if (usualPort === null) return [];
    const url = `http://127.0.0.1:${usualPort}/v1`;
    const { ok, models } = await fleet.probe({ kind, url, key: null }, PATIENCE_SECONDS);
    const known = backends.find((backend) => sameUrl(backend.url, url));
    return ok ? [{ kind, url, models, backend: known?.id ?? null }] : [];
  });
  return (await Promise.all(looks)).flat();
}
