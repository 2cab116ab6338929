import { expect, test } from 'vitest';
import { sampleRow } from '../testing/sample-rows';
import { Batch } from './batch';
import { openForWriting } from './connection';
import { totals } from './usage-reads';
import { WriteQueue } from './write-queue';

test.each([
  ['full', 'max_page_count = 1', 'max_page_count = 100000', 'database or disk is full'],
  ['read-only', 'query_only = ON', 'query_only = OFF', 'attempt to write a readonly database'],
])('a batch waits out a %s ledger and is counted once', async (_, fault, cure, trouble) => {
  const db = openForWriting(null);
  const queue = new WriteQueue(() => db);
  const batch = new Batch();
  for (let count = 0; count < 200; count++) batch.add(sampleRow());

  db.pragma(fault);
  const committed = queue.commit([{ name: 'appendBatch', argument: batch.content }]);
  expect(queue.trouble).toBe(trouble);
  db.pragma(cure);
  await committed;

  expect(db.prepare('SELECT count(*) FROM requests').pluck().get()).toBe(200);
  expect(totals(db, { now_ms: Date.now() })).toMatchObject({ requests: 200, prompt_tokens: 20_000 });
});
