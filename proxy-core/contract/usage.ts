import type { TokenCounts } from './ledger';

export const DIMENSIONS = ['backend', 'model', 'user', 'client'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Stands for a missing value, such as the backend of a request that was never routed. */
export const NONE = '(none)';

export const OUTCOMES = ['ok', 'error', 'refused', 'cancelled'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const RANGES = ['today', '24h', '7d', '30d', 'year', 'all'] as const;
export type Range = (typeof RANGES)[number];

/** The query string that every usage route takes. */
export interface UsageFilter extends Partial<Record<Dimension, string>> {
  outcome?: Outcome;
  /** Everything, when neither it nor a date is given. */
  range?: Range;
  /** Local dates as YYYY-MM-DD, both included. They beat `range`. */
  from?: string;
  to?: string;
  /** An IANA zone; this machine's when absent. */
  tz?: string;
}

/** Its end is not part of it. */
export interface Period {
  from_ms: number;
  to_ms: number;
}

/** Within 2% of the exact figure. */
export interface Percentiles {
  samples: number;
  p50: number;
  p90: number;
  p99: number;
}

/** Sums of what was measured. One is null when there was traffic and none of it gave that figure. */
export interface Totals extends TokenCounts {
  requests: number;
  errors: number;
  refused: number;
  cancelled: number;
  /** Also those that a retry or a fallback made good. */
  failed_attempts: number;
  /** Requests with counts but no price, which `cost_micros` leaves out. */
  unpriced: number;
  /** Requests that did work and reported no counts, which tokens and cost leave out. */
  unmeasured: number;
  cost_micros: number | null;
  /** Input and output together. */
  total_tokens: number | null;
  /** Cached over prompt tokens, 0 to 1, among the attempts that reported their cache. */
  cache_hit_rate: number | null;
  ttft_ms: Percentiles | null;
  decode_tps: Percentiles | null;
}

/** `GET /v1/usage/totals` */
export interface UsageTotals extends Totals, Period {
  tz: string;
  /** The period before, as far as this one has run. Null for the whole history. */
  previous: Totals | null;
}

export type Step = 'hour' | 'day' | 'week' | 'month';

/** `GET /v1/usage/series` */
export interface UsageSeries {
  step: Step;
  data: (Totals & Period)[];
}

/** `GET /v1/usage/breakdown`: each list has the dearest first, then the busiest. */
export type UsageBreakdown = Record<Dimension, (Totals & { value: string })[]>;

export interface HeatmapDay
  extends Pick<Totals, 'requests' | 'total_tokens' | 'cost_micros' | 'unpriced' | 'unmeasured'> {
  date: string;
}

/** `GET /v1/usage/heatmap`: the 365 local days that end today, whatever the range. */
export interface UsageHeatmap {
  data: HeatmapDay[];
}

export interface Distribution {
  percentiles: Percentiles | null;
  /** Adjoining, and of equal width on a logarithmic scale. */
  bins: { from: number; to: number; count: number }[];
}

/** `GET /v1/usage/speeds` */
export type UsageSpeeds = Record<'ttft_ms' | 'decode_tps' | 'prefill_tps', Distribution>;

/** `GET /v1/usage/facets`: every value that each filter can take. */
export type UsageFacets = Record<Dimension, string[]>;

/** `GET /v1/usage/storage` */
export interface LedgerHealth {
  /** Why rows cannot be written just now. */
  trouble: string | null;
  waiting_rows: number;
  dropped_rows: number;
  /** Why one of the ledger's threads last had to be restarted. */
  last_crash: string | null;
  in_memory: boolean;
}

export const EXPORT_FORMATS = ['csv', 'json'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export function outcomeOf(row: { status: number; finish_reason: string | null }): Outcome {
  if (row.finish_reason === 'abandoned' || row.status === 499) return 'cancelled';
  if (row.finish_reason === 'refused') return 'refused';
  return row.status >= 400 || row.finish_reason === 'error' || row.finish_reason === 'timeout' ? 'error' : 'ok';
}

/** Completion tokens, with the reasoning that some services leave out of them. */
export function outputTokens(counts: Pick<TokenCounts, 'completion_tokens' | 'extra_output_tokens'>): number | null {
  return counts.completion_tokens === null ? null : counts.completion_tokens + (counts.extra_output_tokens ?? 0);
}
