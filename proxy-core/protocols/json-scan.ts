// Checks JSON and finds its top-level members without building it. On an agent's 400 KB turn, parsing and
// re-serialising would cost more than the rest of the relay together, and would round large integers.

import { Refusal } from './failure';

export interface Member {
  key: string;
  /** The value's bytes. */
  start: number;
  end: number;
}

// Translation and the conductor do build the body, and a built value takes twenty times the bytes of `{},`.
const MAX_DEPTH = 512;
const MAX_VALUES = 2_000_000;
const MAX_MEMBERS = 1000;

const QUOTE = 0x22;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const OPEN_OBJECT = 0x7b;
/** In ASCII, each closing bracket is two past its opening one. */
const TO_CLOSING = 2;

function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(characters)) set[byte] = 1;
  return set;
}

const SPACE = byteSet(' \t\r\n');
const SHORT_ESCAPE = byteSet('"\\/bfnrt');
const HEX = byteSet('0123456789abcdefABCDEF');
const DIGIT = byteSet('0123456789');
const EXPONENT = byteSet('eE');
const SIGN = byteSet('+-');
const WORDS = ['true', 'false', 'null'].map((word) => Buffer.from(word));

/** Throws a `Refusal` unless the bytes are one JSON object within the limits. It never quotes them. */
export function scanMembers(bytes: Buffer): Member[] {
  const scanner = new Scanner(bytes);
  const start = scanner.skipSpace(0);
  if (start === bytes.length) refuse('is empty; it must be a JSON object');
  const end = scanner.skipSpace(scanner.skipValue(start, 0));
  if (end < bytes.length) scanner.unexpected(end);
  if (bytes[start] !== OPEN_OBJECT) refuse('must be a JSON object');
  return scanner.members;
}

/** Where each item of a valid JSON array lies. */
export function scanItems(bytes: Buffer): Omit<Member, 'key'>[] {
  const scanner = new Scanner(bytes);
  const items = [];
  for (let start = scanner.skipSpace(1); start < bytes.length - 1; ) {
    const end = scanner.skipValue(start, 1);
    items.push({ start, end });
    start = scanner.skipSpace(scanner.skipSpace(end) + 1);
  }
  return items;
}

function refuse(fault: string): never {
  throw new Refusal({ status: 400, code: 'invalid_json', message: `The request body ${fault}.` });
}

/** Each `skip` takes the position where something starts and returns the one after it. */
class Scanner {
  readonly members: Member[] = [];
  private values = 0;
  private readonly words: DataView;

  constructor(private readonly bytes: Buffer) {
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  skipSpace(from: number): number {
    let at = from;
    while (this.isIn(SPACE, at)) at += 1;
    return at;
  }

  unexpected(at: number): never {
    refuse(`is not valid JSON: unexpected ${at < this.bytes.length ? 'character' : 'end'} at position ${at}`);
  }

  skipValue(at: number, depth: number): number {
    if (++this.values > MAX_VALUES) refuse(`holds more than ${MAX_VALUES} values`);
    const first = this.bytes[at];
    if (first === QUOTE) return this.skipString(at);
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) return this.skipContainer(at, first, depth);
    if (first === MINUS || this.isIn(DIGIT, at)) return this.skipNumber(at);
    const word = WORDS.find((candidate) => candidate.every((byte, index) => this.bytes[at + index] === byte));
    return word ? at + word.length : this.unexpected(at);
  }

  private skipNumber(from: number): number {
    const digitsAt = this.bytes[from] === MINUS ? from + 1 : from;
    let at = this.bytes[digitsAt] === ZERO ? digitsAt + 1 : this.skipDigits(digitsAt);
    if (this.bytes[at] === POINT) at = this.skipDigits(at + 1);
    if (this.isIn(EXPONENT, at)) at = this.skipDigits(at + (this.isIn(SIGN, at + 1) ? 2 : 1));
    return at;
  }

  private skipDigits(from: number): number {
    let at = from;
    while (this.isIn(DIGIT, at)) at += 1;
    return at > from ? at : this.unexpected(at);
  }

  private isIn(set: Uint8Array, at: number): boolean {
    return at < this.bytes.length && set[this.bytes[at] ?? 0] === 1;
  }

  private skipContainer(from: number, opening: number, depth: number): number {
    if (depth === MAX_DEPTH) refuse(`is nested more than ${MAX_DEPTH} levels deep`);
    const closing = opening + TO_CLOSING;
    let at = this.skipSpace(from + 1);
    if (this.bytes[at] === closing) return at + 1;
    for (;;) {
      at = opening === OPEN_OBJECT ? this.skipMember(at, depth) : this.skipValue(at, depth + 1);
      at = this.skipSpace(at);
      if (this.bytes[at] === closing) return at + 1;
      if (this.bytes[at] !== COMMA) this.unexpected(at);
      at = this.skipSpace(at + 1);
    }
  }

  private skipMember(from: number, depth: number): number {
    const keyEnd = this.bytes[from] === QUOTE ? this.skipString(from) : this.unexpected(from);
    const colon = this.skipSpace(keyEnd);
    if (this.bytes[colon] !== COLON) this.unexpected(colon);
    const start = this.skipSpace(colon + 1);
    const end = this.skipValue(start, depth + 1);
    if (depth > 0) return end;
    if (this.members.length === MAX_MEMBERS) refuse(`has more than ${MAX_MEMBERS} fields`);
    this.members.push({ key: this.keyAt(from, keyEnd), start, end });
    return end;
  }

  private keyAt(from: number, end: number): string {
    const key = this.bytes.toString('utf8', from + 1, end - 1);
    return key.includes('\\') ? JSON.parse(`"${key}"`) : key;
  }

  private skipString(from: number): number {
    const { bytes, words } = this;
    const lastWord = bytes.length - 4;
    let at = from + 1;
    for (;;) {
      while (at <= lastWord) {
        const special = specialBytes(words.getInt32(at, true));
        if (special !== 0) {
          at += (31 - Math.clz32(special & -special)) >> 3;
          break;
        }
        at += 4;
      }
      const byte = bytes[at] ?? 0;
      if (byte === QUOTE) return at + 1;
      if (byte < 0x20) this.unexpected(at);
      if (byte !== BACKSLASH) at += 1;
      else if (this.isIn(SHORT_ESCAPE, at + 1)) at += 2;
      else if (this.isUnicodeEscape(at)) at += 6;
      else this.unexpected(at);
    }
  }

  private isUnicodeEscape(at: number): boolean {
    const digits = this.isIn(HEX, at + 2) && this.isIn(HEX, at + 3) && this.isIn(HEX, at + 4) && this.isIn(HEX, at + 5);
    return digits && this.bytes[at + 1] === 0x75;
  }
}

/** Tests four bytes at once. The lowest bit set marks the first quote, backslash or control character. */
function specialBytes(word: number): number {
  // Flipping bit 1 turns a quote into 0x20 and keeps control characters below it, so one comparison finds both.
  const quoteOrControl = ((word ^ 0x02020202) - 0x21212121) | 0;
  const backslash = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
  return (quoteOrControl | backslash) & ~word & 0x80808080;
}
