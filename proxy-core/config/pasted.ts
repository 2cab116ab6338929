import { isIP } from 'node:net';
import { z } from 'zod';
import type { KindInfo } from '../contract/kind';
import { ConfigError } from './errors';

const PLACEHOLDER = /^<.*>$|\.\.\.|…|^\$\{?\w+\}?$|^(\w+-)?(x{8,}|your[-_].*key.*|change[-_]?me.*)$/i;
const PASTED_ROUTE = /\/(chat\/completions|completions|embeddings|responses|messages|models)$/;
/** A header's or a variable's name, as in a service's own examples. */
const BEFORE_KEY = /^(?:(?:authorization:\s*)?bearer\s+|x-api-key:|(?:export\s+)?\w*_(?:key|token)\s*=(?!=|$))/i;
/** What `URL` would make a host of: a space, a slip in the scheme, a lone path or a lone port. */
const NOT_AN_ADDRESS = /\s|^[^/]*:\/|^https?[:/]|^\/|^\d+(\/|$)/i;
const PRIVATE_NAME = /^[^.]+$|\.(local|localhost|lan|internal|home\.arpa)$/;

/** The ways to write that there is no cap. */
export const NO_LIMIT = /^\s*(|none|off|unlimited)\s*$/i;

/** Drops what comes along with a copy: spaces, zero-width characters and a pair of quotes. */
function unwrap(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^["'`“‘](.*)["'`”’]$/s, '$1')
    .trim();
}

/** No message repeats the value, since it may be a real key. */
export const pastedKeySchema = z
  .string()
  .max(8192)
  .transform((text) => unwrap(unwrap(text).replace(BEFORE_KEY, '')))
  .refine((key) => !PLACEHOLDER.test(key), { error: 'This is a placeholder. Put the real key in', abort: true })
  .refine((key) => /^[!-~]*$/.test(key), 'A key has no spaces, line breaks or non-ASCII characters. Copy it again');

/** The base URL that routes are appended to, without a final slash. Blank means the kind's own. */
export function baseUrl(pasted: string, kind: KindInfo): string {
  const text = unwrap(pasted).replace(/^<(.*)>$/, '$1') || kind.default_url;
  if (!text) throw badUrl(`Give the server's URL, such as http://127.0.0.1:${kind.usual_port ?? 8000}/v1.`);
  const url = parse(text);
  if (url.username || url.password) throw badUrl('A URL cannot hold a user name or password. Use the key field.');
  if (url.search) throw badUrl('A base URL cannot have a query (the part from "?").');

  // Engines print the address that they listen on, which not every system can connect to.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  // A cloud would redirect to https only after the key had gone out in the clear.
  if (kind.default_url?.startsWith(`https://${url.host}/`)) url.protocol = 'https:';

  const path = url.pathname.replace(/\/+$/, '').replace(PASTED_ROUTE, '');
  if (kind.default_url?.startsWith(`${url.origin}${path}/`)) return kind.default_url;
  return url.origin + (path || '/v1');
}

function parse(text: string): URL {
  const address = text.replace(/^https?:\/\//i, '');
  const hasScheme = address !== text;
  const candidate = hasScheme ? text : `http://${text}`;
  if (NOT_AN_ADDRESS.test(address) || !z.url().safeParse(candidate).success) {
    throw badUrl('This is not an http:// or https:// URL.');
  }
  const url = new URL(candidate);
  // Guessing http for a public name would send its key in the clear.
  const isPublic = !isIP(url.hostname) && !PRIVATE_NAME.test(url.hostname);
  if (!hasScheme && (url.port === '443' || (isPublic && !/:\d/.test(text)))) url.protocol = 'https:';
  return url;
}

function badUrl(message: string): ConfigError {
  return new ConfigError(message, { field: 'url' });
}

export function originOf(url: string): string {
  return new URL(url).origin;
}
