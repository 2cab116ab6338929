import { asArray, asCount, asObject, asString, isObject, type JsonObject } from './json';

/** Anything that keeps a request from its answer, whether the proxy's refusal or a backend's error. */
export interface Failure {
  status: number;
  /** Machine-readable; the ledger's `error_type`. */
  code: string;
  message: string;
  retryAfterSeconds?: number;
}

/** Thrown where a request cannot go on; the pipeline answers it in the client's protocol. */
export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Anything but a `Refusal` is a fault of ours: it is logged, and the request ends with a 500. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Refusal) return error.failure;
  console.error(error);
  return {
    status: 500,
    code: 'internal_error',
    message: 'Tandem Dash failed on this request. Its log has the details.',
  };
}

// An error inside a 200 often names no status.
const STATUS_OF_CODE = new Map([
  ['invalid_request_error', 400],
  ['context_length_exceeded', 400],
  ['exceed_context_size_error', 400],
  ['authentication_error', 401],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['insufficient_quota', 429],
  ['rate_limit_error', 429],
  ['rate_limit_exceeded', 429],
  ['slow_down', 429],
  ['unavailable_error', 503],
  ['server_is_overloaded', 503],
  ['overloaded_error', 529],
]);

const OUT_OF_QUOTA = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)/;

export function isOutOfQuota(failure: Failure): boolean {
  return failure.status === 402 || (failure.status === 429 && OUT_OF_QUOTA.test(failure.code));
}

/** Whether a frame or a body sent with status 200 is an error all the same. */
export function holdsError(payload: JsonObject): boolean {
  return Boolean(payload.error) || payload.object === 'error' || payload.type === 'error';
}

function statedStatus(error: JsonObject): number | undefined {
  return [error.code, error.status_code, error.status]
    .map((value) => asCount(Number(value)) ?? 0)
    .find((status) => status >= 400 && status < 600);
}

function messageOf(payload: JsonObject, error: JsonObject): string {
  const validationErrors = asArray(payload.detail).map((item) => asString(asObject(item).msg));
  return asString(error.message) || asString(payload.error) || asString(payload.detail) || validationErrors.join('; ');
}

/** Reads the nested, flat and bare-string errors that services send. */
export function readFailure(payload: JsonObject, httpStatus?: number): Failure {
  const error = isObject(payload.error) ? payload.error : payload;
  const codes = [asObject(error.details).error_code, error.code, error.type]
    .map(asString)
    .filter((code) => code !== '' && code !== 'error');
  const impliedStatus = codes.map((code) => STATUS_OF_CODE.get(code)).find(Boolean);
  const status = httpStatus ?? statedStatus(error) ?? impliedStatus ?? 502;
  return {
    status,
    code: codes[0] ?? 'upstream_error',
    message: messageOf(payload, error) || `The backend answered ${status} without a message.`,
  };
}
