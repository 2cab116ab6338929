import type { Database } from '../storage/sqlite';
import { DAY_MS } from './calendar';
import { statement } from './statements';

const ROWS_PER_STEP = 500;
const ROWS_KEPT_IN_MEMORY = 10_000;

/** Deletes some of the oldest expired rows and says whether to call again. Totals and budgets read only rollups. */
export function pruneRequests(db: Database, { now_ms, days }: { now_ms: number; days: number }): boolean {
  const timeOfRow = (order: 'ASC' | 'DESC', offset: number) =>
    statement<number>(db, `SELECT ts_ms FROM stored_requests ORDER BY ts_ms ${order} LIMIT 1 OFFSET ?`)
      .pluck()
      .get(offset);

  const crowdedOut = db.memory ? timeOfRow('DESC', ROWS_KEPT_IN_MEMORY - 1) : undefined;
  const expiry = Math.max(now_ms - days * DAY_MS, crowdedOut ?? 0);
  const before = Math.min(expiry, (timeOfRow('ASC', ROWS_PER_STEP) ?? expiry) + 1);
  if (statement(db, 'DELETE FROM stored_requests WHERE ts_ms < ?').run(before).changes === 0) return false;
  statement(db, 'DELETE FROM slice_requests WHERE slice IN (SELECT id FROM slices) AND ts_ms < ?').run(before);
  return before < expiry;
}
