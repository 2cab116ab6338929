import { readStartup } from '../config/startup';
import { formatCount, formatDuration, formatPercent, formatRate } from '../contract/format';
import { StartError, type StartFlags } from '../contract/start';
import {
  type Dimension,
  outputTokens,
  type UsageBreakdown,
  type UsageFilter,
  type UsageTotals,
} from '../contract/usage';
import { usageFilterSchema } from '../contract/usage-filter';
import { costGaps, formatTotalCost } from '../contract/usage-format';
import { openWithoutOwner } from '../ledger/connection';
import { breakdown, totals } from '../ledger/usage-reads';
import { type ApiCall, bodyOf, withApi } from './owner-api';
import { table } from './table';

export type UsageFlags = StartFlags & UsageFilter & { by: Dimension; json?: boolean };

type Report = UsageTotals & { breakdown: UsageBreakdown };

export async function printUsage(flags: UsageFlags): Promise<void> {
  const filter = filterOf(flags);
  const { ledgerPath } = readStartup(flags, process.env);
  const fromFile = async () => readFile(ledgerPath, filter);
  // A ledger that is named outright need not be the owner's.
  const report = await (flags.usageLedger ? fromFile() : withApi(flags, (call) => askOwner(call, filter), fromFile));
  console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report, flags.by));
}

function filterOf({ range, from, to, tz, backend, model, user, client }: UsageFlags): UsageFilter {
  const given = {
    range,
    from,
    to,
    backend,
    model,
    user,
    client,
    tz: tz ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  const { data, error } = usageFilterSchema.safeParse(
    Object.fromEntries(Object.entries(given).filter(([, value]) => value)),
  );
  if (data) return data;
  throw new StartError(`--${error.issues[0]?.path.join()}: ${error.issues[0]?.message}.`);
}

async function askOwner(call: ApiCall, filter: UsageFilter): Promise<Report> {
  const get = async <Answer>(route: string) => {
    const response = await call(`/v1/usage/${route}?${new URLSearchParams({ ...filter })}`);
    return bodyOf<Answer>(response);
  };
  return { ...(await get<UsageTotals>('totals')), breakdown: await get<UsageBreakdown>('breakdown') };
}

function readFile(path: string | null, filter: UsageFilter): Report {
  if (path === null) throw new StartError('The ledger is switched off, so no usage is kept on disk.');
  const db = openWithoutOwner(path);
  const query = { ...filter, now_ms: Date.now() };
  const report = { ...totals(db, query), breakdown: breakdown(db, query) };
  db.close();
  return report;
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
