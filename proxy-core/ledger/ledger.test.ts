import { mkdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { NO_COUNTS } from '../contract/counts';
import { StartError } from '../contract/start';
import { openSqlite } from '../storage/sqlite';
import { sampleAttempt, sampleRow, seedLedger } from '../testing/sample-rows';
import { tempFolder } from '../testing/test-proxy';
import { journalSink } from './journal-sink';
import { openLedger } from './ledger';
import { LeftOverRows } from './left-over';
import { toStored } from './stored-row';

const newPath = () => join(tempFolder(), 'ledger.db');
const listed = async (ledger) => (await ledger.read('requests', { now_ms: Date.now(), limit: 100 })).data;
const paid = (budget_micros, fields = {}) =>
  sampleRow({ client_id: 'k:1', attempts: [sampleAttempt({ ...NO_COUNTS, budget_micros })], ...fields });

async function open(path, options = {}) {
  const ledger = await openLedger({ path, retentionDays: () => 30, onWritten() {}, ...options });
  onTestFinished(() => ledger.close());
  return ledger;
}

function lock(path) {
  const other = openSqlite(path).exec('BEGIN IMMEDIATE');
  return () => other.close();
}

test.each(['file', 'memory'])('a read sees the row recorded just before it, whole (%s)', async (place) => {
  const ledger = await open(place === 'file' ? newPath() : null);
  const row = sampleRow({ user: 'büro "1"\0', notes: ['An image was left out.'], thinking: true });
  ledger.record(row);
  expect(await listed(ledger)).toEqual([row]);
  expect(await ledger.read('request', row.request_id)).toEqual(row);
});

test('rows reach the file unasked, and closing loses none', async () => {
  const path = newPath();
  const onWritten = vi.fn();
  const ledger = await open(path, { onWritten });
  ledger.record(sampleRow());
  await vi.waitFor(() => expect(onWritten).toHaveBeenCalledOnce(), 10_000);
  ledger.record(sampleRow());
  await ledger.close();
  expect(await listed(await open(path))).toHaveLength(2);
});

test('what comes while the ledger closes is kept, and a journal entry after that raises no alarm', async () => {
  const path = newPath();
  const ledger = await open(path);
  const logged = vi.spyOn(console, 'error');
  onTestFinished(() => logged.mockRestore());
  const journal = journalSink(ledger, () => {});
  const closing = ledger.close();
  ledger.record(sampleRow());
  journal.record({ key: 'during', ts_ms: Date.now(), kind: 'route' });
  await closing;
  journal.record({ key: 'after', ts_ms: Date.now(), kind: 'route' });
  // An entry that had been queued would fail ahead of this write.
  await expect(ledger.write('prune', { now_ms: 0, days: 1 })).rejects.toThrow('shutting down');
  await new Promise(setImmediate);

  expect(logged).not.toHaveBeenCalled();
  const reopened = await open(path);
  expect(await listed(reopened)).toHaveLength(1);
  expect((await reopened.read('journal', { limit: 10 })).data).toHaveLength(1);
});

test('spend covers what arrived from that moment on and was recorded before the call', async () => {
  const ledger = await open(newPath());
  const midnight = Date.parse('2026-06-01T00:00+05:45');
  ledger.record(paid(1, { ts_ms: midnight - 1 }));
  ledger.record(paid(20, { ts_ms: midnight }));
  ledger.record(paid(300, { client_id: 'k:2' }));
  const spend = ledger.spendSince(midnight);
  ledger.record(paid(4000));
  await listed(ledger);
  expect(await spend).toEqual({ by_client_id: { 'k:1': 20, 'k:2': 300 }, by_backend: { box: 320 } });
});

test('while the file is locked, reads and budgets answer; the rows land afterwards, once', async () => {
  const path = newPath();
  const ledger = await open(path);
  ledger.record(paid(5));
  await listed(ledger);

  const unlock = lock(path);
  ledger.record(paid(70));
  expect(await listed(ledger)).toHaveLength(1);
  expect(await ledger.health()).toMatchObject({ trouble: 'database is locked', waiting_rows: 1 });
  expect((await ledger.spendSince(0)).by_backend).toEqual({ box: 75 });

  unlock();
  expect(await listed(ledger)).toHaveLength(2);
  expect(await ledger.health()).toMatchObject({ trouble: null, waiting_rows: 0, dropped_rows: 0 });
  expect((await ledger.spendSince(0)).by_backend).toEqual({ box: 75 });
});

test('the queue is bounded, and what does not fit is counted', async () => {
  const path = newPath();
  const ledger = await open(path, { mostWaiting: 3 });
  const unlock = lock(path);
  for (let count = 0; count < 5; count++) ledger.record(sampleRow());
  expect(await ledger.health()).toMatchObject({ waiting_rows: 3, dropped_rows: 2 });
  unlock();
  await listed(ledger);
  ledger.record(sampleRow());
  expect(await listed(ledger)).toHaveLength(4);
});

test('a file that cannot be opened does not stop the start, and is written once it can be', async () => {
  const path = newPath();
  mkdirSync(path);
  const ledger = await open(path);
  ledger.record(sampleRow());
  await expect(listed(ledger)).rejects.toThrow('The ledger cannot be opened: unable to open');
  await expect(ledger.spendSince(0)).rejects.toThrow('unable to open');
  rmdirSync(path);
  expect(await listed(ledger)).toHaveLength(1);
});

test('a damaged file that cannot be set aside is left as it is, and rows wait until it can', async () => {
  const path = newPath();
  const inTheWay = join(path, '../dash-backup');
  writeFileSync(path, Buffer.alloc(8192, 1));
  writeFileSync(inTheWay, '');
  const ledger = await open(path);
  ledger.record(sampleRow());
  expect(await ledger.health()).toMatchObject({ trouble: 'file is not a database', waiting_rows: 1 });
  expect(readFileSync(path).equals(Buffer.alloc(8192, 1))).toBe(true);
  rmSync(inTheWay);
  await vi.waitFor(async () => expect(await listed(ledger)).toHaveLength(1), 10_000);
});

test('a faulty write fails alone', async () => {
  const ledger = await open(newPath());
  ledger.record(sampleRow());
  await expect(ledger.write('appendBatch', { rows: [[1, 'half', '[]']], shares: null })).rejects.toThrow();
  expect(await ledger.read('request', 'half')).toBeNull();
  expect(await listed(ledger)).toHaveLength(1);
});

test('the log can be emptied, once a reader has let go of it', async () => {
  const path = newPath();
  const ledger = await open(path);
  ledger.record(sampleRow());
  await listed(ledger);
  const other = openSqlite(path).exec('BEGIN; SELECT count(*) FROM slices');
  const emptied = ledger.emptyLog();
  await ledger.health();
  expect(statSync(`${path}-wal`).size).toBeGreaterThan(0);
  other.close();
  await emptied;
  expect(statSync(`${path}-wal`).size).toBe(0);
});

test('retention follows the setting', async () => {
  let days = 30;
  const ledger = await open(newPath(), { retentionDays: () => days });
  for (const age of [40, 20, 0]) ledger.record(sampleRow({ ts_ms: Date.now() - age * 864e5 }));
  await ledger.prune();
  expect(await listed(ledger)).toHaveLength(2);
  days = 7;
  await ledger.prune();
  expect(await listed(ledger)).toHaveLength(1);
});

test("another program's database is refused untouched", async () => {
  const path = newPath();
  openSqlite(path).exec('CREATE TABLE theirs (x)').close();
  const before = readFileSync(path);
  await expect(open(path)).rejects.toBeInstanceOf(StartError);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test.each(['writer', 'reader'])('a crashed %s is restarted, says so, and loses no row', async (role) => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const path = newPath();
  const ledger = await open(path);
  const unlock = lock(path);
  ledger.record(sampleRow());
  await listed(ledger);
  // Something that is no call throws in the worker, outside any handler.
  ledger[role].worker.postMessage(undefined);
  await vi.waitFor(() => expect(printed).toHaveBeenCalledWith(expect.stringContaining(`${role} crashed`)), 10_000);
  unlock();
  expect(await listed(ledger)).toHaveLength(1);
  expect(await ledger.health()).toMatchObject({ dropped_rows: 0, last_crash: expect.any(String) });
});

test('rows left over from a quit that had landed after all are not counted twice', async () => {
  const path = newPath();
  const [landed, lost] = [paid(5), paid(70)];
  seedLedger(path, [landed]);
  new LeftOverRows(path).keep([landed, lost].map((row) => ({ rows: [toStored(row)], shares: [] })));
  const ledger = await open(path);
  expect(await listed(ledger)).toHaveLength(2);
  expect((await ledger.spendSince(0)).by_backend).toEqual({ box: 75 });
});

test('a clock that jumps ahead deletes nothing, and what it dated counts against no budget of today', async () => {
  const ledger = await open(newPath());
  const now = Date.now();
  ledger.record(paid(5));
  const clock = vi.spyOn(Date, 'now').mockReturnValue(now + 3650 * 864e5);
  ledger.record(paid(70));
  await ledger.prune().finally(() => clock.mockRestore());
  expect((await ledger.read('requests', { now_ms: now, range: 'all', limit: 9 })).data).toHaveLength(2);
  expect((await ledger.spendSince(now - 864e5, now + 864e5)).by_backend).toEqual({ box: 5 });
});
