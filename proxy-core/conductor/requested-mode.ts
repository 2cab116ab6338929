import type { IncomingHttpHeaders } from 'node:http';
import type { Mode } from '../contract/switches';

/** The most that a client allows through `X-Tandem`. It can only lower a backend's mode. */
export function requestedMode(headers: IncomingHttpHeaders): Mode {
  const value = String(headers['x-tandem'] ?? '').toLowerCase();
  if (value === 'raw' || value === 'off') return 'off';
  return value === 'shadow' ? 'shadow' : 'on';
}
