import type { Backend } from '../contract/config';
import { ENDPOINTS, type Endpoint, type TimeoutSeconds } from '../contract/kind';
import { translatedEndpoints } from '../contract/protocol-choice';
import { VERSION } from '../contract/version';
import { infoOf, kindOf } from './kinds';
import type { Kind } from './kinds/kind';

export type Reachable = Pick<Backend, 'kind' | 'url' | 'key'> & Partial<Backend>;

/** How to reach one backend, worked out once per change of its settings. */
export interface Link {
  kind: Kind;
  base: URL;
  origin: string;
  headers: Record<string, string>;
  postHeaders: Record<string, string>;
  timeouts: TimeoutSeconds;
  /** Where each route that may be called as sent is found. */
  paths: Partial<Record<Endpoint, string>>;
  translated: readonly Endpoint[];
}

const links = new WeakMap<Reachable, Link>();

export function linkTo(backend: Reachable): Link {
  const known = links.get(backend);
  if (known) return known;
  const link = newLink(backend);
  links.set(backend, link);
  return link;
}

export function pathOf(base: URL, route: string): string {
  const url = new URL(route, `${base.origin}${base.pathname.replace(/\/?$/, '/')}`);
  return url.pathname + url.search;
}

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

function newLink(backend: Reachable): Link {
  const kind = kindOf(backend.kind);
  const base = new URL(backend.url);
  const { protocols = 'auto', harness = 'off' } = backend;
  const paths: Link['paths'] = {};
  for (const endpoint of ENDPOINTS) {
    const route = kind.routes[endpoint];
    const trusted = protocols === 'native' || !kind.doubtfulRoutes.includes(endpoint);
    if (route && trusted) paths[endpoint] = pathOf(base, route);
  }
  const headers = {
    'user-agent': `tandem-dash/${VERSION}`,
    'accept-encoding': 'identity',
    ...kind.headers(backend.key),
  };
  return {
    kind,
    base,
    origin: base.origin,
    headers,
    postHeaders: { 'content-type': 'application/json', ...headers },
    timeouts: {
      connect: backend.timeout_connect ?? kind.timeouts.connect,
      first_byte: backend.timeout_first_byte ?? kind.timeouts.first_byte,
      idle: backend.timeout_idle ?? kind.timeouts.idle,
    },
    paths,
    translated: translatedEndpoints(infoOf(kind), { protocols, harness }),
  };
}
