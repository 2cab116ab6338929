import { ENDPOINTS, type KindInfo } from '../../contract/kind';
import * as all from './all';
import type { Kind } from './kind';

/** Engines that can be found on a port, then other servers, then clouds. */
const rankOf = ({ cloud, usualPort }: Kind): number => (cloud ? 2 : Number(usualPort === null));

export const KINDS: readonly Kind[] = Object.values(all).sort(
  (a, b) => rankOf(a) - rankOf(b) || (a.id < b.id ? -1 : 1),
);

export function kindOf(id: string): Kind {
  const kind = KINDS.find((candidate) => candidate.id === id);
  if (!kind) throw new Error(`Unknown backend kind "${id}".`);
  return kind;
}

export function infoOf(kind: Kind): KindInfo {
  return {
    id: kind.id,
    label: kind.label,
    cloud: kind.cloud,
    default_url: kind.defaultUrl,
    usual_port: kind.usualPort,
    endpoints: ENDPOINTS.filter((endpoint) => endpoint in kind.routes),
    doubtful_endpoints: kind.doubtfulRoutes,
    timeouts: kind.timeouts,
    has_offpeak: kind.isOffPeak !== null,
    can_continue: kind.continuation !== null,
  };
}

export const KIND_INFOS = KINDS.map(infoOf);
