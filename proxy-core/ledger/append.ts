import type { Database } from '../storage/sqlite';
import type { BatchContent, Slice } from './batch';
import { histogramText, parseHistogram } from './histogram';
import { SPANS } from './spans';
import { placeholders, statement } from './statements';
import { COLUMNS } from './stored-row';
import { addTally, emptyTally, SPEEDS, SUMS, type Tally } from './tally';

const INSERT_REQUEST = `INSERT INTO requests (${COLUMNS}) VALUES (${placeholders(COLUMNS)})`;

const LIST_UNDER_SLICE = `
  INSERT OR IGNORE INTO slice_requests
  SELECT :slice, ts_ms, requests.id FROM json_each(:rows) CROSS JOIN requests ON requests.id = :first + value`;

const ADD_TO_ROLLUP = `
  INSERT INTO rollups (span, start, slice, ${SUMS}, ${SPEEDS})
  VALUES (?, ?, ?, ${placeholders(SUMS)}, ${placeholders(SPEEDS)})
  ON CONFLICT DO UPDATE SET
    ${SUMS.map((sum) => `${sum} = coalesce(${sum} + excluded.${sum}, ${sum}, excluded.${sum})`)},
    ${SPEEDS.map((speed) => `${speed} = coalesce(compact(${speed} || ',' || excluded.${speed}), ${speed}, excluded.${speed})`)}`;

/** Call once on a connection that will append. */
export function defineFunctions(db: Database): void {
  db.function('compact', { deterministic: true }, (text: string | null) => text && histogramText(parseHistogram(text)));
}

/** Stores a batch's rows and adds them to the rollups. The caller's transaction keeps the two in step. */
export function appendBatch(db: Database, { rows, shares }: BatchContent): void {
  const insert = statement(db, INSERT_REQUEST);
  const first = statement(db, 'SELECT coalesce(max(id), 0) + 1 FROM requests').pluck().get();
  for (const row of rows) insert.run(...row);

  const rollups = new Map<string, { span: number; start: number; slice: number; tally: Tally }>();
  for (const share of shares) {
    const slice = idOfSlice(db, share.slice);
    statement(db, LIST_UNDER_SLICE).run({ slice, first, rows: JSON.stringify(share.rows) });
    for (const span of SPANS) {
      const start = Math.floor(share.quarter / span) * span;
      const key = `${span} ${start} ${slice}`;
      const rollup = rollups.get(key) ?? { span, start, slice, tally: emptyTally() };
      rollups.set(key, rollup);
      addTally(rollup.tally, share.tally);
    }
  }

  const add = statement(db, ADD_TO_ROLLUP);
  for (const { span, start, slice, tally } of rollups.values()) {
    add.run(
      span,
      start,
      slice,
      ...SUMS.map((sum) => tally[sum]),
      ...SPEEDS.map((speed) => histogramText(tally[speed])),
    );
  }
}

function idOfSlice(db: Database, slice: Slice): number {
  const columns = '(backend, model, user, client, outcome, client_id)';
  const values = '(:backend, :model, :user, :client, :outcome, :client_id)';
  const known = statement<{ id: number }>(db, `SELECT id FROM slices WHERE ${columns} = ${values}`).get(slice);
  return (
    known?.id ?? Number(statement(db, `INSERT INTO slices ${columns} VALUES ${values}`).run(slice).lastInsertRowid)
  );
}
