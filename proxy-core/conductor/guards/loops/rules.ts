import type { Mark } from './blocks';
import type { Repetition, Run } from './repetition';

export interface Thresholds {
  /** The fewest copied characters that can be a loop. */
  shortest: number;
  /** Long reasoning rightly restates more, so a copy must also be this share of all that was written… */
  share: number;
  /** …or this many characters. */
  enough: number;
  /** Code, lists and drafts get restated. A copy that holds this many second thoughts is none of those. */
  doubts: number;
  /** The staleness at which reasoning goes round without any one cycle. */
  stale: number;
}

/** scripts/loop-figures.ts shows how these compare with their neighbours. */
export const THRESHOLDS: Thresholds = { shortest: 1000, share: 0.06, enough: 4000, doubts: 3, stale: 13_000 };

/** Models often stumble over one sentence for a while and then go on, so that takes many rounds to be a loop. */
const SENTENCE = { length: 200, rounds: 50 };
/** Padding and a matrix of zeros repeat by nature. Text with few letters, or a tiny unit, gets this many times the room. */
const DATA = { letters: 0.2, unit: 8, room: 2.5 };

export interface Loop {
  rule: 'cycle' | 'second_thoughts' | 'counter' | 'stale';
  since: Mark;
  now: Mark;
}

export function findLoop({ now, exact, counting, stale }: Repetition, limits = THRESHOLDS): Loop | undefined {
  if (reaches(exact, now, lengthOfLoop(exact, now, limits))) {
    if (exact.rounds >= 1) return { rule: 'cycle', since: exact.since, now };
    if (now.doubts - exact.since.doubts >= limits.doubts) return { rule: 'second_thoughts', since: exact.since, now };
  }
  // Honest work also counts through cases, so a counter gets all the room.
  if (counting.rounds >= 2 && reaches(counting, now, limits.enough)) {
    return { rule: 'counter', since: counting.since, now };
  }
  if (stale.score >= limits.stale) return { rule: 'stale', since: stale.since, now };
}

function lengthOfLoop({ distance }: Run, now: Mark, { shortest, share, enough }: Thresholds): number {
  const length = distance < SENTENCE.length ? SENTENCE.rounds * distance : share * now.characters;
  return Math.max(shortest, Math.min(length, enough));
}

function reaches({ since, distance }: Run, now: Mark, needed: number): boolean {
  const length = now.characters - since.characters;
  const data = now.letters - since.letters < DATA.letters * length || distance < DATA.unit;
  return length >= needed * (data ? DATA.room : 1);
}
