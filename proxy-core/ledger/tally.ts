import { addKnown } from '../contract/counts';
import type { Totals } from '../contract/usage';
import { addHistogram, type Histogram, parseHistogram, percentilesOf } from './histogram';

// biome-ignore format: a line per group
export const SUMS = [
  'requests', 'errors', 'refused', 'cancelled', 'failed_attempts', 'unpriced', 'unmeasured',
  'cost_micros', 'budget_micros', 'total_tokens', 'cacheable_tokens',
  'prompt_tokens', 'cached_tokens', 'cache_write_tokens', 'completion_tokens', 'reasoning_tokens', 'extra_output_tokens',
] as const;
export const SPEEDS = ['ttft_ms', 'decode_tps', 'prefill_tps'] as const;

type Sums = Record<(typeof SUMS)[number], number | null>;
type Speed = (typeof SPEEDS)[number];

/** What one rollup holds. Every part is additive, and a sum stays null until something is measured. */
export type Tally = Sums & Record<Speed, Histogram>;
/** As it is stored. */
export type TallyRow = Sums & Record<Speed, string | null>;

export function emptyTally(): Tally {
  // biome-ignore format: a line per group
  return {
    requests: null, errors: null, refused: null, cancelled: null, failed_attempts: null, unpriced: null, unmeasured: null,
    cost_micros: null, budget_micros: null, total_tokens: null, cacheable_tokens: null,
    prompt_tokens: null, cached_tokens: null, cache_write_tokens: null,
    completion_tokens: null, reasoning_tokens: null, extra_output_tokens: null,
    ttft_ms: new Map(), decode_tps: new Map(), prefill_tps: new Map(),
  };
}

export function parseTally(row: TallyRow): Tally {
  return {
    ...row,
    ttft_ms: parseHistogram(row.ttft_ms),
    decode_tps: parseHistogram(row.decode_tps),
    prefill_tps: parseHistogram(row.prefill_tps),
  };
}

export function addTally(into: Tally, other: Tally): Tally {
  for (const sum of SUMS) into[sum] = addKnown(into[sum], other[sum]);
  for (const speed of SPEEDS) addHistogram(into[speed], other[speed]);
  return into;
}

export const HEADLINE_SUMS = ['requests', 'unpriced', 'unmeasured', 'cost_micros', 'total_tokens'] as const;
export type HeadlineSums = Pick<Sums, (typeof HEADLINE_SUMS)[number]>;

/** A sum of nothing is zero only when nothing was left out of it. */
export function headlineOf(sums: HeadlineSums) {
  const unpriced = sums.unpriced ?? 0;
  const unmeasured = sums.unmeasured ?? 0;
  return {
    requests: sums.requests ?? 0,
    unpriced,
    unmeasured,
    cost_micros: sums.cost_micros ?? (unpriced + unmeasured > 0 ? null : 0),
    total_tokens: sums.total_tokens ?? (unmeasured > 0 ? null : 0),
  };
}

export function totalsOf(tally: Tally): Totals {
  const headline = headlineOf(tally);
  const unreported = headline.total_tokens === 0 ? 0 : null;
  return {
    ...headline,
    errors: tally.errors ?? 0,
    refused: tally.refused ?? 0,
    cancelled: tally.cancelled ?? 0,
    failed_attempts: tally.failed_attempts ?? 0,
    prompt_tokens: tally.prompt_tokens ?? unreported,
    cached_tokens: tally.cached_tokens ?? unreported,
    cache_write_tokens: tally.cache_write_tokens ?? unreported,
    completion_tokens: tally.completion_tokens ?? unreported,
    reasoning_tokens: tally.reasoning_tokens ?? unreported,
    extra_output_tokens: tally.extra_output_tokens ?? unreported,
    cache_hit_rate: tally.cacheable_tokens ? (tally.cached_tokens ?? 0) / tally.cacheable_tokens : null,
    ttft_ms: percentilesOf(tally.ttft_ms),
    decode_tps: percentilesOf(tally.decode_tps),
  };
}
