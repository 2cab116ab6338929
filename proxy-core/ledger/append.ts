import type { Database } from '../storage/sqlite';
import type { BatchContent } from './batch';
import { addShares } from './rollup-writes';
import { idOfSlice } from './slices';
import { statement } from './statements';

const INSERT_REQUEST = 'INSERT INTO stored_requests (ts_ms, request_id, fields) VALUES (?, ?, ?)';

const LIST_UNDER_SLICE = `
  INSERT OR IGNORE INTO slice_requests
  SELECT :slice, ts_ms, stored.id FROM json_each(:rows) CROSS JOIN stored_requests AS stored ON stored.id = :first + value`;

export function isStored(db: Database, requestId: string): boolean {
  return statement(db, 'SELECT 1 FROM stored_requests WHERE request_id = ?').get(requestId) !== undefined;
}

/** Stores a batch's rows and adds them to the rollups, unless it has before. The caller's transaction keeps the two in step. */
export function appendBatch(db: Database, { rows, shares }: BatchContent): void {
  if (rows[0] && isStored(db, rows[0][1])) return;
  const insert = statement(db, INSERT_REQUEST);
  const first = statement(db, 'SELECT coalesce(max(id), 0) + 1 FROM stored_requests').pluck().get();
  for (const row of rows) insert.run(...row);

  for (const share of shares) {
    statement(db, LIST_UNDER_SLICE).run({ slice: idOfSlice(db, share.slice), first, rows: JSON.stringify(share.rows) });
  }
  addShares(db, shares);
}
