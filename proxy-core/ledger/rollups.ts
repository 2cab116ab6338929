import type { Period, UsageFilter } from '../contract/usage';
import type { Database } from '../storage/sqlite';
import type { Slice } from './batch';
import { slicesById, slicesMatching } from './slices';
import { OPEN, QUARTER_MS, runsCovering } from './spans';
import { statement } from './statements';
import {
  emptyTally,
  HEADLINE_SUMS,
  type HeadlineSums,
  parseTally,
  SPEEDS,
  SUMS,
  type Tally,
  type TallyRow,
} from './tally';

// Summed as floats, which are exact up to 2^53 and, unlike integers, cannot overflow on an engine's absurd count.
const sumsOf = (names: readonly string[]) => names.map((name) => `sum(${name} * 1.0) AS ${name}`).join();
const TALLY = `${sumsOf(SUMS)}, ${SPEEDS.map((speed) => `group_concat(${speed}) AS ${speed}`)}`;

/** Sums the rollups that pass one filter, over any period. */
export class Rollups {
  /** A byte per slice id. A query tests it at once, where a list of ids would be indexed anew for each period. */
  private readonly mask: Buffer | null = null;

  constructor(
    private readonly db: Database,
    filter: UsageFilter,
  ) {
    const ids = slicesMatching(db, filter);
    if (!ids) return;
    this.mask = Buffer.alloc(ids.reduce((highest, id) => Math.max(highest, id), 1));
    for (const id of ids) this.mask[id - 1] = 1;
  }

  tally(period: Period): Tally {
    const [row] = this.select<TallyRow>(TALLY, period);
    return row ? parseTally(row) : emptyTally();
  }

  headline(period: Period): HeadlineSums {
    return this.select<HeadlineSums>(sumsOf(HEADLINE_SUMS), period)[0] ?? emptyTally();
  }

  bySlice(period: Period): { slice: Slice; tally: Tally }[] {
    const slices = slicesById(this.db);
    return this.select<TallyRow & { slice: number }>(`slice, ${TALLY}`, period, 'GROUP BY slice').flatMap((row) => {
      const slice = slices.get(row.slice);
      return slice ? { slice, tally: parseTally(row) } : [];
    });
  }

  private select<Row>(columns: string, period: Period, grouping = ''): Row[] {
    const table = this.mask || grouping ? 'rollups' : 'overall_rollups';
    const sql = `
      SELECT ${columns} FROM json_each(:runs) AS run CROSS JOIN ${table}
      ON span = run.value ->> 0 AND start >= run.value ->> 1 AND start < run.value ->> 2
      WHERE :mask IS NULL OR substr(:mask, slice, 1) = x'01' ${grouping}`;
    return statement<Row>(this.db, sql).all({ runs: JSON.stringify(runsCovering(period)), mask: this.mask });
  }
}

/** From the first request ever recorded to the last, pruned or not. */
export function historyOf(db: Database): Period | null {
  const edge = (pick: 'min' | 'max') => {
    const ofSpans = [OPEN, 1].map((span) => `SELECT ${pick}(start) AS edge FROM rollups WHERE span = ${span}`);
    const sql = `SELECT ${pick}(edge) FROM (${ofSpans.join(' UNION ALL ')})`;
    return statement<number | null>(db, sql).pluck().get() ?? null;
  };
  const [first, last] = [edge('min'), edge('max')];
  return first === null || last === null ? null : { from_ms: first * QUARTER_MS, to_ms: (last + 1) * QUARTER_MS };
}
