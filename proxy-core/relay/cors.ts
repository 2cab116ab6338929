import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { AccessPolicy } from '../contract/config';

export function corsHeaders(origin: string | undefined): OutgoingHttpHeaders {
  if (origin === undefined) return {};
  return { 'access-control-allow-origin': origin, 'access-control-expose-headers': '*', vary: 'origin' };
}

/**
 * A preflight carries no key, so it passes when it announces one; the request itself is then judged by that key.
 * Undefined means refused.
 */
export function preflightHeaders(headers: IncomingHttpHeaders, access: AccessPolicy): OutgoingHttpHeaders | undefined {
  const { origin, 'access-control-request-headers': asked = '' } = headers;
  if (origin === undefined) return undefined;
  if (!access.allowed_origins.includes(origin) && !/\b(authorization|x-api-key)\b/i.test(asked)) return undefined;
  return {
    ...corsHeaders(origin),
    'access-control-allow-methods': 'GET, POST',
    'access-control-allow-headers': asked,
    'access-control-allow-private-network': 'true',
    'access-control-max-age': '600',
  };
}
