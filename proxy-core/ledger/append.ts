import type { Statement } from 'better-sqlite3';
import type { Database } from '../storage/sqlite';
import type { BatchContent, Share, Slice } from './batch';
import { histogramText, parseHistogram } from './histogram';
import { SPANS } from './spans';
import { statement } from './statements';
import { addTally, emptyTally, SPEEDS, SUMS, type Tally } from './tally';

const INSERT_REQUEST = 'INSERT INTO stored_requests (ts_ms, request_id, fields) VALUES (?, ?, ?)';

const LIST_UNDER_SLICE = `
  INSERT OR IGNORE INTO slice_requests
  SELECT :slice, ts_ms, stored.id FROM json_each(:rows) CROSS JOIN stored_requests AS stored ON stored.id = :first + value`;

const addToRollup = (table: string) => `
  INSERT INTO ${table} (span, start, slice, ${SUMS}, ${SPEEDS})
  VALUES (?, ?, ?, ${[...SUMS, ...SPEEDS].map(() => '?')})
  ON CONFLICT DO UPDATE SET
    ${SUMS.map((sum) => `${sum} = coalesce(${sum} + excluded.${sum}, ${sum}, excluded.${sum})`)},
    ${SPEEDS.map((speed) => `${speed} = coalesce(compact(${speed} || ',' || excluded.${speed}), ${speed}, excluded.${speed})`)}`;

const ADD_TO_SLICE = addToRollup('rollups');
const ADD_TO_OVERALL = addToRollup('overall_rollups');

interface Rollup {
  start: number;
  slice: number;
  tally: Tally;
}

/** Call once on a connection that will append. */
export function defineFunctions(db: Database): void {
  db.function('compact', { deterministic: true }, (text: string | null) => text && histogramText(parseHistogram(text)));
}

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
  appendShares(db, shares);
}

export function appendShares(db: Database, shares: Share[]): void {
  const rollups = shares.map(({ quarter, slice, tally }) => ({ start: quarter, slice: idOfSlice(db, slice), tally }));
  const overall = rollups.map((rollup) => ({ ...rollup, slice: 0 }));
  addAtEverySpan(statement(db, ADD_TO_SLICE), rollups);
  addAtEverySpan(statement(db, ADD_TO_OVERALL), overall);
}

function addAtEverySpan(add: Statement, quarters: Rollup[]): void {
  let rollups = quarters;
  for (const span of SPANS) {
    rollups = merged(rollups, span);
    for (const { start, slice, tally } of rollups) {
      const speeds = SPEEDS.map((speed) => histogramText(tally[speed]));
      add.run(span, start, slice, ...SUMS.map((sum) => tally[sum]), ...speeds);
    }
  }
}

/** Leaves its input as it is, since a batch whose commit fails is tried again. */
function merged(shorter: Rollup[], span: number): Rollup[] {
  const groups = new Map<string, Rollup & { others: Tally[] }>();
  for (const { start: from, slice, tally } of shorter) {
    const start = Math.floor(from / span) * span;
    const key = `${start} ${slice}`;
    const group = groups.get(key);
    if (group) group.others.push(tally);
    else groups.set(key, { start, slice, tally, others: [] });
  }
  return [...groups.values()].map(({ start, slice, tally, others }) => ({
    start,
    slice,
    tally: others.length === 0 ? tally : [tally, ...others].reduce(addTally, emptyTally()),
  }));
}

function idOfSlice(db: Database, slice: Slice): number {
  const columns = '(backend, model, user, client, outcome, client_id)';
  const values = '(:backend, :model, :user, :client, :outcome, :client_id)';
  const known = statement<{ id: number }>(db, `SELECT id FROM slices WHERE ${columns} = ${values}`).get(slice);
  return (
    known?.id ?? Number(statement(db, `INSERT INTO slices ${columns} VALUES ${values}`).run(slice).lastInsertRowid)
  );
}
