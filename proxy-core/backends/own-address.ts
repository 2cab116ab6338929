import { hostname, networkInterfaces } from 'node:os';
import type { Settings } from '../contract/config';
import { portOf } from './link';

/** By its name or one of its addresses. Other names are not looked up. */
export function isThisMachine(url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$|\.local$/g, '');
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const ownName = hostname()
    .toLowerCase()
    .replace(/\.local$/, '');
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|::1?)$/.test(host) || host === ownName || addresses.includes(host);
}

/** A backend there would list the proxy's own models, and relay to itself. */
export function isOwnAddress(url: URL, { port }: Settings): boolean {
  return portOf(url) === port && isThisMachine(url);
}
