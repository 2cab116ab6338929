import type {
  Dimension,
  UsageBreakdown,
  UsageFacets,
  UsageHeatmap,
  UsageSeries,
  UsageSpeeds,
  UsageTotals,
} from '../contract/usage';
import type { Database } from '../storage/sqlite';
import { Calendar, dateOfDay } from './calendar';
import { distributionOf } from './histogram';
import { historyOf, Rollups } from './rollups';
import { statement } from './statements';
import { addTally, emptyTally, headlineOf, type Tally, totalsOf } from './tally';
import { stepsOf, timeframeOf, type UsageQuery } from './timeframe';

const HEATMAP_DAYS = 365;

export function totals(db: Database, query: UsageQuery): UsageTotals {
  const { calendar, previous, ...period } = timeframeOf(query, historyOf(db));
  const rollups = new Rollups(db, query);
  return {
    ...period,
    tz: calendar.zone,
    ...totalsOf(rollups.tally(period)),
    previous: previous && totalsOf(rollups.tally(previous)),
  };
}

export function series(db: Database, query: UsageQuery): UsageSeries {
  const { step, periods } = stepsOf(timeframeOf(query, historyOf(db)));
  const rollups = new Rollups(db, query);
  return { step, data: periods.map((period) => ({ ...period, ...totalsOf(rollups.tally(period)) })) };
}

export function breakdown(db: Database, query: UsageQuery): UsageBreakdown {
  const parts = new Rollups(db, query).bySlice(timeframeOf(query, historyOf(db)));
  return perDimension((dimension) => {
    const tallies = new Map<string, Tally>();
    for (const { slice, tally } of parts) {
      tallies.set(slice[dimension], addTally(tallies.get(slice[dimension]) ?? emptyTally(), tally));
    }
    return [...tallies]
      .map(([value, tally]) => ({ value, ...totalsOf(tally) }))
      .sort((a, b) => (b.cost_micros ?? 0) - (a.cost_micros ?? 0) || b.requests - a.requests);
  });
}

export function speeds(db: Database, query: UsageQuery): UsageSpeeds {
  const tally = new Rollups(db, query).tally(timeframeOf(query, historyOf(db)));
  return {
    ttft_ms: distributionOf(tally.ttft_ms),
    decode_tps: distributionOf(tally.decode_tps),
    prefill_tps: distributionOf(tally.prefill_tps),
  };
}

export function heatmap(db: Database, query: UsageQuery): UsageHeatmap {
  const calendar = new Calendar(query.tz);
  const rollups = new Rollups(db, query);
  const first = calendar.dayAt(query.now_ms) + 1 - HEATMAP_DAYS;
  let to_ms = calendar.startOf(first);
  const data = Array.from({ length: HEATMAP_DAYS }, (_, index) => {
    const from_ms = to_ms;
    to_ms = calendar.startOf(first + index + 1);
    return { date: dateOfDay(first + index), ...headlineOf(rollups.headline({ from_ms, to_ms })) };
  });
  return { data };
}

export function facets(db: Database): UsageFacets {
  return perDimension((dimension) =>
    statement<string>(db, `SELECT DISTINCT ${dimension} FROM slices ORDER BY ${dimension} COLLATE NOCASE`)
      .pluck()
      .all(),
  );
}

function perDimension<Value>(make: (dimension: Dimension) => Value): Record<Dimension, Value> {
  return { backend: make('backend'), model: make('model'), user: make('user'), client: make('client') };
}
