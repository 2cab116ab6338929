import { Refusal } from './failure';
import type { JsonObject } from './json';
import { JsonScanner, type Member, type TopMember } from './json-scan';
import { joined, Pieces } from './pieces';

/** JSON text, under lower-case keys. */
export type Changes = Readonly<Record<string, string | Buffer | readonly Buffer[]>>;

interface Field extends TopMember {
  key: string;
  /** Engines written in Go match keys in any letter case, where even `ſ` is an `s`. */
  foldedKey: string;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const T_OF_TRUE = 0x74;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
/** Knowing these by their bytes costs far less than decoding them for each request. */
const USUAL_KEYS = ['model', 'messages', 'stream', 'stream_options', 'max_tokens', 'temperature', 'tools', 'user'];

/** Takes a body piece by piece. Most of the work is done as each arrives, so a large one never holds the thread. */
export class JsonIntake {
  private readonly pieces = new Pieces();
  private readonly scanner: JsonScanner;

  constructor(maxValues?: number) {
    this.scanner = new JsonScanner(maxValues);
  }

  push(piece: Buffer): void {
    this.pieces.add(piece);
    this.scanner.push(piece);
  }

  /** Throws a `Refusal` that says what is wrong. */
  end(): JsonBody {
    const fault = this.scanner.end();
    if (fault) throw new Refusal({ status: 400, code: 'invalid_json', message: `The request body ${fault}.` });
    return new JsonBody(this.pieces, this.scanner.members, this.scanner.longStrings);
  }
}

/** A JSON object kept as its bytes. Top-level members can be read and replaced; all else stays as it was sent. */
export class JsonBody {
  private readonly fields: Field[] = [];
  private readonly start: number;

  constructor(
    private readonly pieces: Pieces,
    members: readonly TopMember[],
    private readonly longStrings: readonly Member[],
  ) {
    this.start = pieces.byteAt(0) === BYTE_ORDER_MARK[0] ? BYTE_ORDER_MARK.length : 0;
    for (const { keyStart, keyEnd, start, end, itemEdges } of members) {
      const usual = USUAL_KEYS.find((key) => pieces.spells(keyStart + 1, keyEnd - 1, key));
      const key = usual ?? this.stringAt(keyStart, keyEnd);
      this.fields.push({ key, foldedKey: usual ?? folded(key), keyStart, keyEnd, start, end, itemEdges });
    }
  }

  /** Throws a `Refusal` that says what is wrong. */
  static parse(bytes: Buffer | readonly Buffer[]): JsonBody {
    const intake = new JsonIntake();
    for (const piece of [bytes].flat()) intake.push(piece);
    return intake.end();
  }

  get size(): number {
    return this.pieces.length - this.start;
  }

  get parts(): Buffer[] {
    return this.pieces.slice(this.start, this.pieces.length);
  }

  /** A copy, if the body came in several pieces. */
  get bytes(): Buffer {
    return joined(this.parts);
  }

  get hasBlobs(): boolean {
    return this.blobs.length > 0;
  }

  get keys(): string[] {
    return this.fields.map(({ key }) => key);
  }

  has(key: string): boolean {
    return this.field(key) !== undefined;
  }

  /** Searches the JSON text, without the cost of decoding it. */
  includes(text: string): boolean {
    return this.pieces.includes(text);
  }

  opening(bytes: number): string {
    return this.pieces.text(this.start, Math.min(bytes, this.pieces.length));
  }

  /** A member's JSON text. Of repeated keys the last counts, as in `JSON.parse`. */
  raw(key: string): Buffer | undefined {
    const field = this.field(key);
    return field && joined(this.pieces.slice(field.start, field.end));
  }

  value(key: string): unknown {
    const field = this.field(key);
    if (!field) return undefined;
    const { start, end } = field;
    const first = this.pieces.byteAt(start);
    if (first === QUOTE) return this.stringAt(start, end);
    return first === T_OF_TRUE || JSON.parse(this.pieces.text(start, end));
  }

  /** As an object, less the members that are too large to build for a look at the rest. */
  parsedWithout(...large: string[]): JsonObject {
    const keys = [...new Set(this.keys)].filter((key) => !large.includes(key));
    return Object.fromEntries(keys.map((key) => [key, this.value(key)]));
  }

  /** The JSON text of each item, in parts. None when the member is not an array. */
  *items(key: string): Generator<Buffer[]> {
    const edges = this.field(key)?.itemEdges ?? [];
    for (let index = 0; index < edges.length; index += 2) {
      yield this.pieces.slice(edges[index] ?? 0, edges[index + 1] ?? 0);
    }
  }

  /** The whole text, with each blob that lies under `member` and has one of `keys` replaced by a stand-in. */
  abridged(member: string, keys: readonly string[], standIn: (content: Buffer[]) => string): string {
    const { pieces } = this;
    const field = this.field(member);
    let text = '';
    let copied = this.start;
    for (const { keyStart, keyEnd, start, end } of this.blobs) {
      if (!field || start < field.start || end > field.end || !keys.includes(this.stringAt(keyStart, keyEnd))) continue;
      text += pieces.text(copied, start + 1) + standIn(pieces.slice(start + 1, end - 1));
      copied = end - 1;
    }
    return text + pieces.text(copied, pieces.length);
  }

  /** Of these lower-case keys, the first that is repeated or spelt otherwise, so that parsers disagree on its value. */
  ambiguous(keys: readonly string[]): string | undefined {
    for (const field of this.fields) {
      if (keys.includes(field.foldedKey) && this.field(field.foldedKey) !== field) return field.foldedKey;
    }
    return undefined;
  }

  /** Sets members. Every spelling of a key is set, because a backend must never read another model than was routed. */
  splice(changes: Changes): Buffer {
    return Buffer.concat(this.splicedParts(changes));
  }

  /** As `splice`, without copying what stays. */
  splicedParts(changes: Changes): Buffer[] {
    const { pieces, fields } = this;
    const parts: Buffer[] = [];
    let copied = this.start;
    for (const { foldedKey, start, end } of fields) {
      const text = Object.hasOwn(changes, foldedKey) ? changes[foldedKey] : undefined;
      if (text === undefined) continue;
      append(pieces.slice(copied, start, parts), '', text);
      copied = end;
    }

    const insertAt = fields[fields.length - 1]?.end ?? this.start + this.bytes.indexOf('{') + 1;
    pieces.slice(copied, insertAt, parts);
    let separator = fields.length > 0 ? ',' : '';
    for (const key in changes) {
      const text = changes[key];
      if (text === undefined || this.field(key)) continue;
      append(parts, `${separator}"${key}":`, text);
      separator = ',';
    }
    return pieces.slice(insertAt, pieces.length, parts);
  }

  /** Long strings without an escape, such as images in base64. */
  private get blobs(): Member[] {
    const isPlain = (part: Buffer): boolean => !part.includes(BACKSLASH);
    return this.longStrings.filter(({ start, end }) => this.pieces.slice(start, end).every(isPlain));
  }

  private field(key: string): Field | undefined {
    let found: Field | undefined;
    for (const field of this.fields) if (field.key === key) found = field;
    return found;
  }

  private stringAt(start: number, end: number): string {
    const text = this.pieces.text(start + 1, end - 1);
    return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
  }
}

const folded = (key: string): string => key.toUpperCase().toLowerCase();

function append(parts: Buffer[], label: string, text: Changes[string]): void {
  if (typeof text === 'string') parts.push(Buffer.from(label + text));
  else for (const part of [Buffer.from(label), text].flat()) parts.push(part);
}
