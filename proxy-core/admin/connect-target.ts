import { unknownModel } from '../connect/connect-error';
import type { AccessPolicy } from '../contract/config';
import type { ConnectTarget } from '../contract/connect';
import type { Services } from './services';

const LOOPBACK_NAME = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function connectAddress(url: string, access: AccessPolicy): Omit<ConnectTarget, 'context_length'> {
  const { origin, hostname } = new URL(url);
  // Bound to one network address, the proxy sees even its own machine as another.
  return { origin, key_needed: !access.trust_loopback || !LOOPBACK_NAME.test(hostname) };
}

/** Throws when no backend would get a request for the model. */
export async function connectTarget(
  { config, router, fleet }: Pick<Services, 'config' | 'router' | 'fleet'>,
  url: string,
  model: string,
): Promise<ConnectTarget> {
  await fleet.settled();
  const route = router.resolve(model);
  if (!route) throw unknownModel(model, router.listing());
  const context_length = router.contextLength(route.target);
  return { ...connectAddress(url, config.snapshot.access), context_length };
}
