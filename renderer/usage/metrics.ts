import {
  formatCount,
  formatDuration,
  formatPercent,
  formatRate,
  formatTokens,
  formatUsd,
} from '../../proxy-core/contract/format';
import { outputTokens, type Totals } from '../../proxy-core/contract/usage';
import { costGaps, tokenGaps } from '../../proxy-core/contract/usage-format';
import { chartColor } from '../ui/tone';

export interface Metric {
  label: string;
  /** Parts of a whole are stacked bars; anything else is a line. */
  shape: 'bars' | 'lines';
  format(value: number | null): string;
  parts: { name: string; color: string; value(totals: Totals): number | null }[];
  gaps?(totals: Totals): string;
}

/** A total less the part of it that is drawn apart. */
const without = (total: number | null, part: number | null) =>
  total === null ? null : Math.max(0, total - (part ?? 0));

export const METRICS = {
  cost: {
    label: 'Cost',
    shape: 'bars',
    format: formatUsd,
    parts: [{ name: 'Cost', color: chartColor(0), value: (totals) => totals.cost_micros }],
    gaps: costGaps,
  },
  tokens: {
    label: 'Tokens',
    shape: 'bars',
    format: formatTokens,
    parts: [
      { name: 'Cached input', color: chartColor(2), value: (totals) => totals.cached_tokens },
      { name: 'Other input', color: chartColor(0), value: (t) => without(t.prompt_tokens, t.cached_tokens) },
      { name: 'Reasoning', color: chartColor(5), value: (totals) => totals.reasoning_tokens },
      { name: 'Other output', color: chartColor(1), value: (t) => without(outputTokens(t), t.reasoning_tokens) },
    ],
    gaps: tokenGaps,
  },
  requests: {
    label: 'Requests',
    shape: 'bars',
    format: formatCount,
    parts: [
      { name: 'Answered', color: chartColor(0), value: (t) => t.requests - t.errors - t.refused - t.cancelled },
      { name: 'Cancelled', color: 'var(--color-faint)', value: (totals) => totals.cancelled },
      { name: 'Refused', color: chartColor(1), value: (totals) => totals.refused },
      { name: 'Failed', color: 'var(--color-bad)', value: (totals) => totals.errors },
    ],
  },
  cache: {
    label: 'Cache hits',
    shape: 'lines',
    format: formatPercent,
    parts: [{ name: 'Cache hits', color: chartColor(2), value: (totals) => totals.cache_hit_rate }],
  },
  firstToken: {
    label: 'First token',
    shape: 'lines',
    format: formatDuration,
    parts: [
      { name: 'Median', color: chartColor(0), value: (totals) => totals.ttft_ms?.p50 ?? null },
      { name: 'p90', color: chartColor(1), value: (totals) => totals.ttft_ms?.p90 ?? null },
    ],
  },
  decode: {
    label: 'Decode rate',
    shape: 'lines',
    format: formatRate,
    parts: [{ name: 'Median', color: chartColor(0), value: (totals) => totals.decode_tps?.p50 ?? null }],
  },
} satisfies Record<string, Metric>;

export type MetricName = keyof typeof METRICS;

/** The options of a `Segmented` that chooses among labelled things. */
export function choicesOf<Name extends string>(things: Record<Name, { label: string }>) {
  return (Object.keys(things) as Name[]).map((value) => ({ value, label: things[value].label }));
}
