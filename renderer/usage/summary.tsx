import type { ReactNode } from 'react';
import { formatCount, formatDuration, formatPercent, formatRate, formatTokens } from '../../proxy-core/contract/format';
import { outputTokens, type UsageTotals } from '../../proxy-core/contract/usage';
import { costGaps, formatTotalCost, tokenGaps } from '../../proxy-core/contract/usage-format';
import { Stat, StatGrid } from '../ui/stat';
import { type Filter, useUsage } from './filter';

interface Figure {
  label: string;
  value(totals: UsageTotals): ReactNode;
  /** The first two that are not empty are shown. */
  notes(totals: UsageTotals): string[];
}

const FIGURES: Figure[] = [
  {
    label: 'Cost',
    value: (totals) => <Amount text={formatTotalCost(totals)} />,
    notes: (totals) => [...costGaps(totals).split(', '), change(totals.cost_micros, totals.previous?.cost_micros)],
  },
  {
    label: 'Requests',
    value: ({ requests }) => formatCount(requests),
    notes: ({ requests, previous, cancelled }) => [change(requests, previous?.requests), some(cancelled, 'cancelled')],
  },
  {
    label: 'Errors',
    value: ({ errors }) => formatCount(errors),
    notes: ({ errors, requests, refused }) => [
      errors > 0 ? `${formatPercent(errors / requests)} of all` : '',
      some(refused, 'refused'),
    ],
  },
  {
    label: 'First token',
    value: ({ ttft_ms }) => <Amount text={formatDuration(ttft_ms?.p50)} />,
    notes: ({ ttft_ms }) => (ttft_ms ? ['median', `p90 ${formatDuration(ttft_ms.p90)}`] : ['not measured']),
  },
  {
    label: 'Decode rate',
    value: ({ decode_tps }) => <Amount text={formatRate(decode_tps?.p50)} />,
    notes: ({ decode_tps }) => (decode_tps ? ['median', `p90 ${formatRate(decode_tps.p90)}`] : ['not measured']),
  },
  tokens(
    'Input tokens',
    (totals) => totals.prompt_tokens,
    ({ cache_write_tokens: written }) => (written ? `${formatTokens(written)} cache writes` : ''),
  ),
  tokens(
    'Cached input',
    (totals) => totals.cached_tokens,
    () => 'part of input',
  ),
  tokens('Output tokens', outputTokens, () => ''),
  tokens(
    'Reasoning',
    (totals) => totals.reasoning_tokens,
    () => 'part of output',
  ),
  {
    label: 'Cache hits',
    value: ({ cache_hit_rate }) => <Amount text={formatPercent(cache_hit_rate)} />,
    notes: ({ cache_hit_rate }) => [cache_hit_rate === null ? 'not reported' : 'of input tokens'],
  },
];

export function Summary({ filter }: { filter: Filter }) {
  const totals = useUsage<UsageTotals>(filter, 'totals').data;
  return (
    <StatGrid className="grid-cols-[1.2fr_1fr_1fr_1fr_1fr] max-lg:*:px-3">
      {FIGURES.map(({ label, value, notes }) => (
        <Stat
          key={label}
          label={label}
          value={totals && value(totals)}
          note={
            <span className="block h-8.5 overflow-hidden whitespace-pre">
              {totals && notes(totals).filter(Boolean).slice(0, 2).join('\n')}
            </span>
          }
        />
      ))}
    </StatGrid>
  );
}

function tokens(
  label: string,
  count: (totals: UsageTotals) => number | null,
  note: (totals: UsageTotals) => string,
): Figure {
  return {
    label,
    value: (totals) => (
      <span title={formatCount(count(totals))}>
        <Amount text={formatTokens(count(totals))} />
      </span>
    ),
    notes: (totals) => [count(totals) === null ? 'not reported' : note(totals), tokenGaps(totals)],
  };
}

/** A figure with its unit in small type. Words that stand in for a figure are muted. */
function Amount({ text }: { text: string }) {
  if (!/\d/.test(text)) return <span className="font-normal text-muted">{text}</span>;
  const [, figure, unit] = /^(.*?)( [a-z/]+)?$/.exec(text) ?? [];
  return (
    <span>
      {figure}
      {unit && <span className="font-medium text-muted text-xs tracking-normal">{unit}</span>}
    </span>
  );
}

function some(count: number, what: string): string {
  return count > 0 ? `${formatCount(count)} ${what}` : '';
}

function change(now: number | null, before: number | null | undefined): string {
  if (now === null || !before) return '';
  const percent = Math.round((now / before - 1) * 100);
  return percent === 0 ? 'as before' : `${percent > 0 ? '+' : '−'}${formatCount(Math.abs(percent))}% vs previous`;
}
