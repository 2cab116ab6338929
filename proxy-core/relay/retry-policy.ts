import type { IncomingHttpHeaders } from 'node:http';
import { isContextOverflow } from '../protocols/errors';
import { type Failure, isOutOfQuota } from '../protocols/failure';

export const MAX_TRIES = 3;

const PASSING_STATUSES = new Set([429, 502, 503, 529]);
/** Ours, with status 502, but they come from a wrong URL and would only happen again. */
const LASTING_CODES = new Set(['upstream_redirect', 'invalid_answer', 'answer_too_large']);
const MAX_WAIT_SECONDS = 30;
const JITTER = 0.25;

export function deservesFallback(failure: Failure): boolean {
  if (isContextOverflow(failure)) return false;
  return PASSING_STATUSES.has(failure.status) || failure.code === 'timeout_connect' || isOutOfQuota(failure);
}

/** How long to wait before asking the same backend again; undefined when that is of no use. */
export function retryDelayMs(failure: Failure, earlierRetries: number): number | undefined {
  if (isOutOfQuota(failure) || LASTING_CODES.has(failure.code)) return undefined;
  const seconds = failure.retryAfterSeconds ?? 2 ** earlierRetries;
  // Asking sooner than told would fail again, so a longer wait is left to the client.
  if (seconds > MAX_WAIT_SECONDS) return undefined;
  return Math.min(seconds * (1 + Math.random() * JITTER), MAX_WAIT_SECONDS) * 1000;
}

/** Reads `retry-after-ms`, else `Retry-After` as seconds or as a date. */
export function readRetryAfter(headers: IncomingHttpHeaders): number | undefined {
  const stated = String(headers['retry-after'] ?? '');
  const seconds = [
    Number.parseFloat(String(headers['retry-after-ms'])) / 1000,
    stated === '' ? Number.NaN : Number(stated),
    (Date.parse(stated) - Date.now()) / 1000,
  ].find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
