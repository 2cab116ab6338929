import { ApiError } from '../contract/api-error';
import { formatCount, formatDuration, formatPercent, formatRate } from '../contract/format';
import { StartError, type StartFlags } from '../contract/start';
import {
  type Dimension,
  outputTokens,
  type UsageBreakdown,
  type UsageFilter,
  type UsageTotals,
} from '../contract/usage';
import { costGaps, formatTotalCost } from '../contract/usage-format';
import { type Api, ownerApi } from './api';
import { table } from './table';

export type UsageFlags = StartFlags & UsageFilter & { by: Dimension; json?: boolean };

type Report = UsageTotals & { breakdown: UsageBreakdown };

export async function printUsage(flags: UsageFlags): Promise<void> {
  const filter = filterOf(flags);
  // A ledger that is named outright need not be the owner's.
  const owner = flags.usageLedger ? null : await ownerApi(flags);
  const report = owner ? await askOwner(owner, filter) : (await import('./usage-alone')).readLedger(flags, filter);
  console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report, flags.by));
}

function filterOf({ range, from, to, tz, backend, model, user, client }: UsageFlags): UsageFilter {
  tz ??= new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const given = Object.entries({ range, from, to, tz, backend, model, user, client });
  return Object.fromEntries(given.filter(([, value]) => value));
}

async function askOwner(owner: Api, filter: UsageFilter): Promise<Report> {
  const get = <Answer>(route: string) =>
    owner.call<Answer>('GET', `/v1/usage/${route}?${new URLSearchParams({ ...filter })}`).catch((error) => {
      throw error instanceof ApiError && error.field ? new StartError(`--${error.field}: ${error.message}.`) : error;
    });
  const [totals, breakdown] = await Promise.all([get<UsageTotals>('totals'), get<UsageBreakdown>('breakdown')]);
  return { ...totals, breakdown };
}

function describe(report: Report, by: Dimension): string {
  const day = (ms: number) => new Date(ms).toLocaleDateString('en-US', { dateStyle: 'medium', timeZone: report.tz });
  const heading = `${[...new Set([day(report.from_ms), day(report.to_ms - 1)])].join(' to ')} (${report.tz})`;
  if (report.breakdown[by].length === 0) return `${heading}\n\nNo requests.`;

  const gaps = costGaps(report);
  const summary = [
    ['Cost', formatTotalCost(report), gaps ? `leaves out ${gaps}` : ''],
    [
      'Requests',
      formatCount(report.requests),
      `${formatCount(report.errors)} failed, ${formatCount(report.refused)} refused, ${formatCount(report.cancelled)} cancelled`,
    ],
    ['Input tokens', formatCount(report.prompt_tokens), `${formatCount(report.cached_tokens)} cached`],
    ['Output tokens', formatCount(outputTokens(report)), `${formatCount(report.reasoning_tokens)} reasoning`],
    ['Cache hits', formatPercent(report.cache_hit_rate)],
    ['First token', formatDuration(report.ttft_ms?.p50), 'median'],
    ['Decode rate', formatRate(report.decode_tps?.p50), 'median'],
  ];
  const rows = report.breakdown[by].map((row) => [
    row.value,
    ...[row.requests, row.errors, row.prompt_tokens, outputTokens(row)].map(formatCount),
    formatTotalCost(row),
    costGaps(row),
  ]);
  const header = [by.toUpperCase(), 'REQUESTS', 'FAILED', 'INPUT', 'OUTPUT', 'COST', gaps && 'LEFT OUT'];
  return [heading, table(summary), table([header, ...rows])].join('\n\n');
}
