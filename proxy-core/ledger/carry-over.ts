import { type Database, openSqlite } from '../storage/sqlite';
import { appendBatch, isStored } from './append';
import { Batch } from './batch';
import { DAY_MS } from './calendar';
import { fromStored } from './stored-row';

const ROWS_PER_BATCH = 2000;
const OLDER_ROWS_THAT_END_THE_SEARCH = 2000;

/** Adds to a restored ledger what later ones recorded after its backup, as far as they can be read. */
export function carryOver(restored: Database, laterPaths: string[]): void {
  const newest = restored.prepare<[], number>('SELECT ts_ms FROM stored_requests ORDER BY id DESC').pluck().get() ?? 0;
  let batch = new Batch();
  const store = () => {
    appendBatch(restored, batch.content);
    batch = new Batch();
  };
  restored.transaction(() => {
    for (const path of laterPaths) {
      // A row is dated by its arrival and stored at its end, so some that the backup lacks are older than its last.
      for (const row of readableRows(path, newest - DAY_MS)) {
        if (!isStored(restored, row.request_id)) batch.add(row);
        if (batch.size === ROWS_PER_BATCH) store();
      }
      store();
    }
  })();
}

/** From the last row back. It goes by row number, as an index may be what is broken. */
function* readableRows(path: string, since_ms: number) {
  const db = unlessBroken(() => openSqlite(path, { readonly: true }));
  if (!db) return;
  try {
    const select = unlessBroken(() => db.prepare<number[], string>('SELECT fields FROM stored_requests WHERE id = ?'));
    for (let id = lastId(db), olderInARow = 0; select && id > 0 && olderInARow < OLDER_ROWS_THAT_END_THE_SEARCH; id--) {
      const row = unlessBroken(() => {
        const fields = select.pluck().get(id);
        return fields === undefined ? null : fromStored(fields);
      });
      if (row === undefined) continue;
      const isWanted = row !== null && row.ts_ms >= since_ms;
      olderInARow = isWanted ? 0 : olderInARow + 1;
      if (isWanted) yield row;
    }
  } finally {
    db.close();
  }
}

/** Where the table's last page is broken, an index may still know how far the table went. */
function lastId(db: Database): number {
  const from = (source: string) => unlessBroken(() => db.prepare<[], number>(`SELECT ${source}`).pluck().get());
  return from('max(id) FROM stored_requests') ?? from('max(request) FROM slice_requests') ?? 0;
}

function unlessBroken<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
