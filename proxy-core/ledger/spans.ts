import type { Period } from '../contract/usage';

/** Every time zone's days and hours begin on a quarter hour, so rollups of quarters serve them all. */
export const QUARTER_MS = 15 * 60_000;

/** The lengths that rollups are kept at, in quarters: 16 days, 4 days, a day, 4 hours, an hour, a quarter. */
export const SPANS = [1536, 384, 96, 16, 4, 1] as const;

/** The rollups of one span that start from `first` and before `end`. */
export type Run = [span: number, first: number, end: number];

export function quarterOf(ms: number): number {
  return Math.floor(ms / QUARTER_MS);
}

/** Tiles a period with the fewest rollups: long ones in the middle, shorter ones towards its ends. */
export function runsCovering({ from_ms, to_ms }: Period): Run[] {
  return tile(quarterOf(from_ms), quarterOf(to_ms));
}

function tile(from: number, to: number): Run[] {
  for (const span of SPANS) {
    const first = Math.ceil(from / span) * span;
    const end = Math.floor(to / span) * span;
    if (first < end) return [...tile(from, first), [span, first, end], ...tile(end, to)];
  }
  return [];
}
