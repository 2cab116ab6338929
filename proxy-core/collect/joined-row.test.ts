import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_COUNTS } from '../contract/counts';
import { appendBatch } from '../ledger/append';
import { Batch } from '../ledger/batch';
import { openForWriting } from '../ledger/connection';
import { parseHistogram } from '../ledger/histogram';
import { reviseRequests } from '../ledger/join';
import { addShares } from '../ledger/rollup-writes';
import { SPEEDS } from '../ledger/tally';
import { sampleAttempt, sampleRow } from '../testing/sample-rows';
import { sampleTraffic } from '../testing/sample-traffic';
import { batchSchema } from './batch';
import { joinedRow } from './joined-row';

function joinOf(fields, kind = 'exact') {
  const [report] = batchSchema.parse({ instance: 'a', requests: [{ seq: 1, ...fields }] }).requests;
  return { report, kind, engineVersion: null };
}

function ledgerOf(rows) {
  const db = openForWriting(null);
  const batch = new Batch();
  for (const row of rows) batch.add(row);
  appendBatch(db, batch.content);
  return db;
}

const later = new Batch();
later.add(sampleRow({ ts_ms: Date.parse('2026-04-21T12:00Z') }));

/** Later traffic closes the open quarters, in which equal sums may be split differently. */
function closed(db) {
  for (let commit = 0; commit < 10; commit++) addShares(db, later.content.shares);
  return db;
}

function contentOf(db) {
  const parsed = (row) => ({
    ...row,
    ...Object.fromEntries(SPEEDS.map((speed) => [speed, parseHistogram(row[speed])])),
  });
  const all = (table) => db.prepare(`SELECT * FROM ${table}`).all();
  return [
    all('stored_requests'),
    all('slice_requests'),
    all('rollups').map(parsed),
    all('overall_rollups').map(parsed),
  ];
}

test('after any joins, the ledger is what it would be had the joined rows been recorded', () => {
  const rows = [...sampleTraffic({ count: 40, days: 1, end_ms: Date.parse('2026-04-20T12:00Z') })];
  const number = fc.option(fc.nat(3000));
  const report = fc.record({
    prompt_tokens: number,
    completion_tokens: number,
    cached_tokens: number,
    prefill_ms: number,
    decode_ms: number,
  });
  const batches = fc.array(fc.array(fc.tuple(fc.nat(rows.length - 1), fc.nat(1), report), { size: 'medium' }), {
    maxLength: 3,
  });
  const property = fc.property(batches, (revisions) => {
    const db = ledgerOf(rows);
    const joins = rows.map(() => new Map());
    const latest = [...rows];
    for (const revision of revisions) {
      const revised = revision.flatMap(([at, attempt, fields]) => {
        if (!rows[at].attempts[attempt] || joins[at].has(attempt)) return [];
        latest[at] = joinedRow(rows[at], joins[at].set(attempt, joinOf(fields)));
        return latest[at];
      });
      reviseRequests(db, revised);
    }
    expect(contentOf(closed(db))).toEqual(contentOf(closed(ledgerOf(latest))));
  });
  fc.assert(property, { seed: 7, numRuns: 15 });
});

test('a row that is no longer stored adds nothing', () => {
  const db = ledgerOf([]);
  reviseRequests(db, [sampleRow()]);
  expect(contentOf(db).flat()).toEqual([]);
});

test('the decode rate of several attempts is replaced only once all are reported', () => {
  const row = sampleRow({ attempts: [sampleAttempt(), sampleAttempt()], decode_ms: 1, decode_tps: 1 });
  const joins = new Map([[1, joinOf({ completion_tokens: 21, decode_ms: 100, queue_ms: 1 })]]);
  expect(joinedRow(row, joins)).toMatchObject({ decode_tps: 1, queue_ms: 1, l2_join: 'exact' });
  joins.set(0, joinOf({ completion_tokens: 11, decode_ms: 200, queue_ms: 2 }, 'approximate'));
  expect(joinedRow(row, joins)).toMatchObject({ decode_ms: 300, decode_tps: 100, queue_ms: 3, l2_join: 'approximate' });
});

test('an attempt without usage keeps its unknown counts and its reservation', () => {
  const row = sampleRow({ attempts: [sampleAttempt({ ...NO_COUNTS, budget_micros: 50 })] });
  const joined = joinedRow(row, new Map([[0, joinOf({ prompt_tokens: 9, cached_tokens: 4, queue_ms: 2 })]]));
  expect(joined).toMatchObject({ queue_ms: 2, cached_tokens: null, attempts: row.attempts });
});
