import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../json';

// JSON.parse rounds integers beyond 2^53, and Node 20 gives no access to their source. So each passes through
// JSON.parse and JSON.stringify as a string, behind a mark that no client can guess.

const MARK = `~${randomUUID()}~`;
const MARKED_STRING = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
// Spelled out, V8 skips ahead through the text; `\d{16,}` is several times slower.
const LONG_DIGITS = new RegExp(`${'\\d'.repeat(16)}+`, 'g');
const INTEGER_VALUE = /(?<=(?:^|[:,[])\s*)-?[1-9]\d*(?=\s*(?:[,\]}]|$))/y;
/** Well within the depth at which JSON.stringify runs out of stack. */
const MAX_DEPTH = 500;

export class LargeInteger {
  constructor(private readonly marked: string) {}

  toJSON(): string {
    return this.marked;
  }
}

function isEscaped(json: string, at: number): boolean {
  let start = at;
  while (json[start - 1] === '\\') start -= 1;
  return (at - start) % 2 === 1;
}

function markLargeIntegers(json: string): string {
  let marked = '';
  let copied = 0;
  let nextQuote = json.indexOf('"');
  let inString = false;
  for (const { index } of json.matchAll(LONG_DIGITS)) {
    const start = json[index - 1] === '-' ? index - 1 : index;
    INTEGER_VALUE.lastIndex = start;
    const literal = INTEGER_VALUE.exec(json)?.[0];
    if (!literal || Number.isSafeInteger(Number(literal))) continue;
    for (; nextQuote !== -1 && nextQuote < start; nextQuote = json.indexOf('"', nextQuote + 1)) {
      if (!isEscaped(json, nextQuote)) inString = !inString;
    }
    if (inString) continue;
    marked += `${json.slice(copied, start)}"${MARK}${literal}"`;
    copied = start + literal.length;
  }
  return marked + json.slice(copied);
}

/** Takes the place of a reviver, which would double the cost of parsing. */
function revive(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return value[0] === '~' && value.startsWith(MARK) ? new LargeInteger(value) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new SyntaxError(`It is nested more than ${MAX_DEPTH} levels deep.`);
  if (Array.isArray(value)) return value.map((item) => revive(item, depth + 1));
  const fields = value as JsonObject;
  for (const key in fields) {
    const field = fields[key];
    const revived = revive(field, depth + 1);
    if (revived !== field) fields[key] = revived;
  }
  return fields;
}

/** Throws a `SyntaxError`, as JSON.parse does. */
export const parseExact = (json: string): unknown => revive(JSON.parse(markLargeIntegers(json)), 0);

/** Puts the digits back into text that JSON.stringify made from what `parseExact` returned. */
export function restoreDigits(json: string): string {
  return json.includes(MARK) ? json.replace(MARKED_STRING, '$1') : json;
}

export const stringifyExact = (value: unknown): string => restoreDigits(JSON.stringify(value));
