// Most of a request is the inside of strings. This passes over it two bytes a step, without a branch that depends on
// the text, so quotes and line breaks cost no more than letters. Its table is derived from the grammar's.

import { Fault, InString, STEPS, STRING_STATES } from './json-grammar';

/** A state is a shift, and a pair's entry holds the next state for each. JavaScript reads only five bits of a shift. */
const BITS = 5;
/** Every entry is negative, so this shift gives -1, whose low five bits are this shift again. */
const STOPPED = 31;
const BLOCK = 16;

const AFTER_PAIR = pairTable();

function pairTable(): Int32Array {
  const table = new Int32Array(256 * 256);
  const states = Array.from({ length: STRING_STATES }, (_, state) => state);
  const after = (state: number, byte: number): number => STEPS[state * 256 + byte] ?? Fault;
  // Only a handful of bytes act differently, so each kind's row is worked out once.
  const rows = new Map<string, number[]>();
  for (let second = 0; second < 256; second++) {
    const steps = states.map((state) => after(state, second));
    const entryOf = (first: number): number =>
      states.reduce((entry, state) => {
        const next = steps[after(state, first)] ?? Fault;
        return entry | ((next < STRING_STATES ? next * BITS : STOPPED) << (state * BITS));
      }, 1 << STOPPED);
    const row = rows.get(String(steps)) ?? Array.from({ length: 256 }, (_, first) => entryOf(first));
    rows.set(String(steps), row);
    table.set(row, second * 256);
  }
  return table;
}

const afterWord = (table: Int32Array, word: number, shift: number): number =>
  (table[word >>> 16] ?? -1) >> ((table[word & 0xffff] ?? -1) >> shift);

/**
 * Starts inside a string and outside an escape, and returns the last edge of a block that is so too. Where escapes lie
 * across all later edges, the next call starts at another of the 16 offsets, so the time stays linear.
 */
export function pastText(bytes: DataView, from: number, length: number): number {
  const table = AFTER_PAIR;
  const last = length - BLOCK;
  let reached = from;
  let shift = InString;
  for (let at = from; at < last; at += BLOCK) {
    shift = afterWord(table, bytes.getInt32(at, true), shift);
    shift = afterWord(table, bytes.getInt32(at + 4, true), shift);
    shift = afterWord(table, bytes.getInt32(at + 8, true), shift);
    shift = afterWord(table, bytes.getInt32(at + 12, true), shift) & STOPPED;
    if (shift === STOPPED) break;
    if (shift === InString) reached = at + BLOCK;
  }
  return reached;
}
