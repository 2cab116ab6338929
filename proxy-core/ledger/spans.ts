import type { Period } from '../contract/usage';

/** Every time zone's days and hours begin on a quarter hour, so rollups of quarters serve them all. */
export const QUARTER_MS = 15 * 60_000;

/** The lengths that rollups are kept at, in quarters: from a quarter through 1, 3 and 12 hours to 1, 4 and 16 days. */
export const SPANS = [1, 4, 12, 48, 96, 384, 1536] as const;

/** In place of a span: a quarter's sums that are in no other rollup yet. */
export const OPEN = 0;

/** The rollups of one span that start from `first` and before `end`. */
export type Run = [span: number, first: number, end: number];

export function quarterOf(ms: number): number {
  return Math.floor(ms / QUARTER_MS);
}

/** Tiles a period with the fewest rollups: long ones in the middle, shorter ones towards its ends, and the open. */
export function runsCovering({ from_ms, to_ms }: Period): Run[] {
  const [from, to] = [quarterOf(from_ms), quarterOf(to_ms)];
  return [...tile(from, to), [OPEN, from, to]];
}

function tile(from: number, to: number): Run[] {
  const span = SPANS.findLast((length) => Math.ceil(from / length) < Math.floor(to / length));
  if (!span) return [];
  const first = Math.ceil(from / span) * span;
  const end = Math.floor(to / span) * span;
  return [...tile(from, first), [span, first, end], ...tile(end, to)];
}
