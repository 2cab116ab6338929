import { sha256 } from '../base/sha256';

/** A short name for any JSON value. */
export function digest(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 16);
}
