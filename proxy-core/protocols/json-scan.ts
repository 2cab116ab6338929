// Checks JSON as it arrives and finds its members without building it. On an agent's 400 KB turn, parsing and
// re-serialising would cost more than the rest of the relay together, and would round large integers.

import * as grammar from './json-grammar';
import { pastText } from './json-text';

/** Positions count the bytes of all pieces together. A key's include its quotes. */
export interface Member {
  keyStart: number;
  keyEnd: number;
  start: number;
  end: number;
}

export interface TopMember extends Member {
  /** Of an array, where its items start and end, in turn. */
  itemEdges: number[] | undefined;
}

// Translation and the conductor do build the body, and a built value takes twenty times the bytes of `{},`.
const MAX_DEPTH = 512;
const MAX_VALUES = 2_000_000;
const MAX_MEMBERS = 1000;
const LONG_STRING_BYTES = 64 * 1024;

const OPEN_ARRAY = 0x5b;
const OPEN_OBJECT = 0x7b;
/** In ASCII, each closing bracket is two past its opening one. */
const TO_CLOSING = 2;
const SPACE = 0x20;

export class JsonScanner {
  readonly members: TopMember[] = [];
  /** Members at any depth that are long strings. */
  readonly longStrings: Member[] = [];
  private fault: string | undefined;
  private state = grammar.AtStart;
  private scanned = 0;
  private values = 0;
  /** The brackets that are open, outermost first. */
  private readonly open: number[] = [];
  private firstByte: number | undefined;
  private member: TopMember | undefined;
  private inKey = false;
  private keyStart = 0;
  private keyEnd = 0;
  private valueStart = 0;

  constructor(private readonly maxValues = MAX_VALUES) {}

  push(piece: Buffer): void {
    const words = new DataView(piece.buffer, piece.byteOffset, piece.length);
    const { scanned } = this;
    let { state } = this;
    for (let at = 0; at < piece.length && state !== grammar.Fault; at++) {
      if (state === grammar.InString && !this.inKey) at = pastText(words, at, piece.length);
      at = skipAlike(piece, at, state);
      const byte = piece[at] ?? 0;
      state = grammar.STEPS[state * 256 + byte] ?? grammar.Fault;
      if (state >= grammar.Fault) state = this.act(state, byte, scanned + at);
    }
    this.state = state;
    this.scanned += piece.length;
  }

  /** What keeps the bytes from being one JSON object within the limits, if anything. It never quotes them. */
  end(): string | undefined {
    if (this.fault) return this.fault;
    if (this.firstByte === undefined) return 'is empty; it must be a JSON object';
    const afterSpace = grammar.STEPS[this.state * 256 + SPACE];
    const complete = this.open.length === 0 && (afterSpace === grammar.AfterValue || afterSpace === grammar.PastNumber);
    if (!complete) return `is not valid JSON: unexpected end at position ${this.scanned}`;
    return this.firstByte === OPEN_OBJECT ? undefined : 'must be a JSON object';
  }

  private act(step: number, byte: number, at: number): number {
    const { open } = this;
    switch (step) {
      case grammar.BeginValue:
        return this.beginValue(byte, at);
      case grammar.BeginKey:
        this.inKey = true;
        this.keyStart = at;
        return grammar.InString;
      case grammar.EndString:
        return this.endString(at + 1);
      case grammar.EndWord:
        return this.endValue(at + 1);
      case grammar.PastNumber:
        return this.stepFrom(this.endValue(at), byte, at);
      case grammar.Open:
        if (open.push(byte) > MAX_DEPTH) return this.fail(`is nested more than ${MAX_DEPTH} levels deep`);
        return byte === OPEN_OBJECT ? grammar.BeforeFirstKey : grammar.BeforeFirstItem;
      case grammar.Comma:
        if (open.length > 0) return open[open.length - 1] === OPEN_OBJECT ? grammar.BeforeKey : grammar.BeforeValue;
        break;
      case grammar.Close:
        if (open.pop() === byte - TO_CLOSING) return this.endValue(at + 1);
    }
    return this.fail(`is not valid JSON: unexpected character at position ${at}`);
  }

  private stepFrom(state: number, byte: number, at: number): number {
    const step = grammar.STEPS[state * 256 + byte] ?? grammar.Fault;
    return step < grammar.Fault ? step : this.act(step, byte, at);
  }

  private beginValue(byte: number, at: number): number {
    if (++this.values > this.maxValues) return this.fail(`holds more than ${this.maxValues} values`);
    this.valueStart = at;
    const depth = this.open.length;
    if (depth === 0) this.firstByte = byte;
    else if (depth === 2) {
      const edges = this.member?.itemEdges?.push(at) ?? 0;
      if (edges > 2 * MAX_VALUES) return this.fail(`has a list of more than ${MAX_VALUES} items`);
    } else if (depth === 1 && this.firstByte === OPEN_OBJECT) {
      const { keyStart, keyEnd } = this;
      this.member = { keyStart, keyEnd, start: at, end: at, itemEdges: byte === OPEN_ARRAY ? [] : undefined };
      if (this.members.push(this.member) > MAX_MEMBERS) return this.fail(`has more than ${MAX_MEMBERS} fields`);
    }
    return this.stepFrom(grammar.AtValue, byte, at);
  }

  private endString(end: number): number {
    if (this.inKey) {
      this.inKey = false;
      this.keyEnd = end;
      return grammar.AfterKey;
    }
    const { keyStart, keyEnd, valueStart: start } = this;
    if (end - start >= LONG_STRING_BYTES && this.open.at(-1) === OPEN_OBJECT)
      this.longStrings.push({ keyStart, keyEnd, start, end });
    return this.endValue(end);
  }

  private endValue(end: number): number {
    const depth = this.open.length;
    if (depth === 2) this.member?.itemEdges?.push(end);
    else if (depth === 1 && this.member) this.member.end = end;
    return grammar.AfterValue;
  }

  private fail(fault: string): number {
    this.fault = fault;
    return grammar.Fault;
  }
}

/** Passes over the bytes that change nothing, such as a number's digits, but never over the piece's last. */
function skipAlike(piece: Buffer, from: number, state: number): number {
  const steps = grammar.STEPS;
  const row = state * 256;
  const last = piece.length - 1;
  let at = from;
  while (at < last && steps[row + (piece[at] ?? 0)] === state) at += 1;
  return at;
}
