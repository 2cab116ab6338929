import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../json';

// JSON.parse rounds integers beyond 2^53, and Node 20 gives no access to their source. The few documents that hold
// one are parsed a second time, with each such number passed through as a string that no client can guess.

const MARK = `~${randomUUID()}~`;
const MARKED_STRING = new RegExp(`"${MARK}([^"]+)"`, 'g');
const TOKENS = /\\.|"|-?\d[\d.eE+-]*/g;

export class LargeNumber {
  constructor(private readonly marked: string) {}

  toJSON(): string {
    return this.marked;
  }
}

const isLarge = (value: number): boolean => Math.abs(value) > Number.MAX_SAFE_INTEGER;

function holdsLargeNumber(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value === 'number' && isLarge(value);
  if (Array.isArray(value)) return value.some(holdsLargeNumber);
  for (const key in value) if (holdsLargeNumber((value as JsonObject)[key])) return true;
  return false;
}

function markLargeNumbers(json: string): string {
  let inString = false;
  return json.replace(TOKENS, (token) => {
    if (token === '"') inString = !inString;
    return !inString && isLarge(Number(token)) ? `"${MARK}${token}"` : token;
  });
}

export function parseExact(json: string): unknown {
  const parsed: unknown = JSON.parse(json);
  if (!holdsLargeNumber(parsed)) return parsed;
  return JSON.parse(markLargeNumbers(json), (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? new LargeNumber(value) : value,
  );
}

/** Puts the digits back into text that JSON.stringify made from what `parseExact` returned. */
export function restoreDigits(json: string): string {
  return json.includes(MARK) ? json.replace(MARKED_STRING, '$1') : json;
}

export const stringifyExact = (value: unknown): string => restoreDigits(JSON.stringify(value));
