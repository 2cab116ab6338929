import type { LedgerRow } from '../contract/ledger';
import type { Database } from '../storage/sqlite';
import { Batch } from './batch';
import { request } from './request-reads';
import { addShares } from './rollup-writes';
import { statement } from './statements';
import { toStored } from './stored-row';
import { SPEEDS, SUMS, type Tally } from './tally';

/**
 * Replaces stored rows, and moves the rollups by the difference. A revision may change counts, costs and speeds,
 * but not where its row is filed, and makes nothing unknown. A row that was dropped or pruned stays gone.
 */
export function reviseRequests(db: Database, rows: LedgerRow[]): void {
  const [before, after] = [new Batch(), new Batch()];
  for (const row of rows) {
    const stored = request(db, row.request_id);
    if (!stored) continue;
    const [, id, fields] = toStored(row);
    statement(db, 'UPDATE stored_requests SET fields = ? WHERE request_id = ?').run(fields, id);
    before.add(stored);
    after.add(row);
  }
  const withdrawn = before.content.shares.map((share) => ({ ...share, tally: negated(share.tally) }));
  addShares(db, [...after.content.shares, ...withdrawn]);
}

function negated(tally: Tally): Tally {
  const result = { ...tally };
  for (const sum of SUMS) result[sum] = tally[sum] && -tally[sum];
  for (const speed of SPEEDS) result[speed] = new Map([...tally[speed]].map(([bucket, count]) => [bucket, -count]));
  return result;
}
