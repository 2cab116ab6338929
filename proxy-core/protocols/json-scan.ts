// Checks JSON and finds its top-level members without building it. On an agent's 400 KB turn, parsing and
// re-serialising would cost more than the rest of the relay together, and would round large integers.

export interface Member {
  key: string;
  /** The value's bytes. */
  start: number;
  end: number;
}

export const MAX_DEPTH = 512;

const INVALID = -1;
const QUOTE = 0x22;
const COMMA = 0x2c;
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
const ATOM_BYTE = byteSet('0123456789+-.eEtrufalsn');
const ATOM = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** Undefined unless the bytes are one valid JSON object, nested no deeper than `MAX_DEPTH`. */
export function scanMembers(bytes: Buffer): Member[] | undefined {
  const scanner = new Scanner(bytes);
  const start = scanner.skipSpace(0);
  if (bytes[start] !== OPEN_OBJECT) return undefined;
  const end = scanner.skipValue(start, 0);
  return end !== INVALID && scanner.skipSpace(end) === bytes.length ? scanner.members : undefined;
}

/** Each `skip` takes the position where something starts and returns the one after it, or `INVALID`. */
class Scanner {
  readonly members: Member[] = [];
  private readonly words: DataView;

  constructor(private readonly bytes: Buffer) {
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  skipSpace(from: number): number {
    let at = from;
    while (this.isIn(SPACE, at)) at += 1;
    return at;
  }

  skipValue(at: number, depth: number): number {
    const first = this.bytes[at];
    if (first === QUOTE) return this.skipString(at);
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) return this.skipContainer(at, first, depth);
    let end = at;
    while (this.isIn(ATOM_BYTE, end)) end += 1;
    return ATOM.test(this.bytes.toString('latin1', at, end)) ? end : INVALID;
  }

  private isIn(set: Uint8Array, at: number): boolean {
    return at < this.bytes.length && set[this.bytes[at] ?? 0] === 1;
  }

  private skipContainer(from: number, opening: number, depth: number): number {
    if (depth === MAX_DEPTH) return INVALID;
    const closing = opening + TO_CLOSING;
    let at = this.skipSpace(from + 1);
    if (this.bytes[at] === closing) return at + 1;
    for (;;) {
      at = opening === OPEN_OBJECT ? this.skipMember(at, depth) : this.skipValue(at, depth + 1);
      if (at === INVALID) return INVALID;
      at = this.skipSpace(at);
      if (this.bytes[at] === closing) return at + 1;
      if (this.bytes[at] !== COMMA) return INVALID;
      at = this.skipSpace(at + 1);
    }
  }

  private skipMember(from: number, depth: number): number {
    const keyEnd = this.bytes[from] === QUOTE ? this.skipString(from) : INVALID;
    if (keyEnd === INVALID) return INVALID;
    const colon = this.skipSpace(keyEnd);
    if (this.bytes[colon] !== COLON) return INVALID;
    const start = this.skipSpace(colon + 1);
    const end = this.skipValue(start, depth + 1);
    if (depth === 0) this.members.push({ key: JSON.parse(this.bytes.toString('utf8', from, keyEnd)), start, end });
    return end;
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
      if (byte < 0x20) return INVALID;
      if (byte !== BACKSLASH) at += 1;
      else if (this.isIn(SHORT_ESCAPE, at + 1)) at += 2;
      else if (this.isUnicodeEscape(at)) at += 6;
      else return INVALID;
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
