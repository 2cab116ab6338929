import { BlockList, isIP } from 'node:net';
import type { NetworkSettings } from '../contract/start';
import { portOf } from './link';

const THIS_MACHINE = ['localhost', '127.0.0.0/8', '0.0.0.0', '::1', '::'];

const bare = (host: string): string => host.replace(/^\*?\.|^\[|\]$|\.$/g, '');
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Undefined for a direct connection, which this machine's own backends always get. */
export function proxyFor(url: URL, { proxies, bypass }: NetworkSettings): URL | undefined {
  const proxy = proxies[url.protocol];
  return proxy && ![...THIS_MACHINE, ...bypass].some((entry) => covers(entry, url)) ? proxy : undefined;
}

/** An entry is `*`, a domain with its subdomains, an address or a range such as `10.0.0.0/8`. Undici knows no ranges. */
function covers(entry: string, url: URL): boolean {
  const [, named = entry, port] = (isIP(entry) ? null : /^(.+):(\d+)$/.exec(entry)) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  const [name = '', bits] = bare(named).split('/');
  const host = bare(url.hostname);
  if (!isIP(name)) return name === '*' || host === name || host.endsWith(`.${name}`);

  const allBits = isIP(name) === 6 ? 128 : 32;
  const range = new BlockList();
  range.addSubnet(name, /^\d+$/.test(bits ?? '') ? Math.min(Number(bits), allBits) : allBits, familyOf(name));
  return isIP(host) !== 0 && range.check(host, familyOf(host));
}
