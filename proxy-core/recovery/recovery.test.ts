import { copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openSqlite, using } from '../storage/sqlite';
import { ASK_STREAM, CHAT } from '../testing/one-backend';
import { sampleRow, seedLedger } from '../testing/sample-rows';
import { startEngine, startTestProxy, tempFolder } from '../testing/test-proxy';

const DAY_MS = 86_400_000;
const PATIENT = { timeout: 20_000 };

beforeEach(() => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  return () => printed.mockRestore();
});

const backupsOf = async (proxy, name, method = 'GET') =>
  (await proxy.api(method, '/v1/backups')).body.data.find(({ database }) => database === name);
const restore = (proxy, { name }) => proxy.api('POST', '/v1/backups/restore', { name });
const labels = async (proxy) => (await proxy.api('GET', '/v1/config/users')).body.data.map(({ label }) => label);
const requests = async (proxy) => (await proxy.api('GET', '/v1/usage/totals?range=all')).body.requests;
const ask = async (proxy) => (await proxy.post(CHAT, ASK_STREAM)).text();

/** Overwrites the first page of a table or index, and gives the file's bytes. */
function breakPage(path, name) {
  const select = (db) => db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(name);
  const page = using(openSqlite(path), select);
  const bytes = readFileSync(path).fill(0xff, (page - 1) * 4096, page * 4096);
  writeFileSync(path, bytes);
  return bytes;
}

function fakeClock() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
}

test('a ledger found damaged in mid-run is set aside; a restore brings back every request, once', async () => {
  const engine = await startEngine();
  const backend = { id: 'b', kind: 'vllm', url: engine.url, budget: { usd: 1, period: 'month' } };
  const first = await startTestProxy({ backends: [backend], dataDir: tempFolder() });
  await first.api('PUT', '/v1/config/backends/b/models/m', { price: { input: 1, output: 2 } });
  await ask(first);
  await first.rows();
  const [backup] = (await backupsOf(first, 'ledger', 'POST')).backups;
  await ask(first);
  await first.close();
  const broken = breakPage(join(first.dataDir, 'ledger.db'), 'rollups');

  const proxy = await startTestProxy({ dataDir: first.dataDir });
  expect(await ask(proxy)).toContain('[DONE]');
  await expect.poll(() => proxy.core.status().damaged_databases, PATIENT).toBe(1);
  expect(await requests(proxy)).toBe(1);
  const { damage } = await backupsOf(proxy, 'ledger');
  expect(damage.offered).toEqual(backup);
  expect(readFileSync(damage.path).equals(broken)).toBe(true);
  expect(console.error).toHaveBeenCalledWith(expect.stringContaining(`tandem-dash restore ${backup.name}`));

  const [restored] = await Promise.all([restore(proxy, backup), ask(proxy), proxy.rows()]);
  expect(restored.status).toBe(200);
  expect([await requests(proxy), (await proxy.rows()).length]).toEqual([4, 4]);
  expect((await proxy.api('GET', '/v1/usage/budgets')).body.data).toMatchObject([{ spent_micros: 4 * 14 }]);
  expect(proxy.core.status()).toMatchObject({ damaged_databases: 0, dropped_rows: 0 });
  expect(readFileSync(damage.path).equals(broken)).toBe(true);
});

test('a damaged configuration is set aside, and its backup is offered until it is restored', async () => {
  const first = await startTestProxy();
  await first.api('POST', '/v1/config/users', { label: 'laptop' });
  const [backup] = (await backupsOf(first, 'config', 'POST')).backups;
  await first.close();
  const broken = breakPage(join(first.dataDir, 'config.db'), 'audit');

  const again = { dataDir: first.dataDir, flags: { usageLedger: 'off' } };
  await (await startTestProxy(again)).close();
  const proxy = await startTestProxy(again);
  await proxy.api('POST', '/v1/config/users', { label: 'ci' });
  const { damage } = await backupsOf(proxy, 'config');
  expect([await labels(proxy), damage.offered]).toEqual([['ci'], backup]);
  expect(readFileSync(damage.path).equals(broken)).toBe(true);

  await restore(proxy, backup);
  const after = await backupsOf(proxy, 'config');
  expect([await labels(proxy), after.damage]).toEqual([['laptop'], null]);
  await restore(
    proxy,
    after.backups.find(({ reason }) => reason === 'replaced'),
  );
  expect(await labels(proxy)).toEqual(['ci']);
});

test('a backup that is damaged, newer or unknown changes nothing', async () => {
  const proxy = await startTestProxy();
  const { folder, backups } = await backupsOf(proxy, 'config', 'POST');
  await proxy.api('POST', '/v1/config/users', { label: 'laptop' });
  const path = join(folder, backups[0].name);
  const sound = readFileSync(path);
  const refusalAfter = async (spoil) => {
    writeFileSync(path, sound);
    spoil();
    return (await restore(proxy, backups[0])).body.error.message;
  };
  const run = (sql) => () => openSqlite(path).exec(sql).close();

  expect(await refusalAfter(() => breakPage(path, 'audit'))).toContain('is damaged');
  expect(await refusalAfter(run('PRAGMA user_version = 99'))).toContain(`${backups[0].name} was written by a newer`);
  expect(await refusalAfter(run(`INSERT INTO records VALUES (9, 'settings', 'all', 1, '{"new":1}')`))).toContain(
    'does not know',
  );
  expect((await restore(proxy, { name: '../config.db' })).status).toBe(404);
  await proxy.api('POST', '/v1/config/users', { label: 'ci' });
  await proxy.close();
  expect(await labels(await startTestProxy({ dataDir: proxy.dataDir }))).toEqual(['laptop', 'ci']);
});

test('a backup is made unasked once a week, whatever a wrong clock has dated ahead, and holds no excerpts', async () => {
  fakeClock();
  const dataDir = tempFolder();
  const ledgerPath = join(dataDir, 'ledger.db');
  seedLedger(ledgerPath, [sampleRow()]);
  openSqlite(ledgerPath).exec(`INSERT INTO conductor_texts VALUES ('a', ${Date.now()}, 'private words')`).close();

  async function weeklyBackups() {
    const proxy = await startTestProxy({ dataDir });
    vi.advanceTimersByTime(60_000);
    // Work is done in turn, so this ends after what the timer began.
    const { data } = (await proxy.api('POST', '/v1/backups')).body;
    await proxy.close();
    return data.map(({ folder, backups }) =>
      backups.flatMap(({ name, reason }) => (reason === 'weekly' ? [join(folder, name)] : [])),
    );
  }

  const [ofEmptyConfig, [first]] = await weeklyBackups();
  expect(ofEmptyConfig).toEqual([]);
  expect(readFileSync(first).includes('private words')).toBe(false);

  const redate = (path, days) => {
    const stamp = new Date(Date.now() + days * DAY_MS).toISOString().replaceAll(':', '-');
    const moved = join(dataDir, 'dash-backup', `ledger-${stamp}-weekly.db`);
    renameSync(path, moved);
    return moved;
  };
  const sixDaysOld = redate(first, -6);
  expect((await weeklyBackups())[1]).toEqual([sixDaysOld]);
  copyFileSync(redate(sixDaysOld, -8), first);
  redate(first, 400);
  expect((await weeklyBackups())[1]).toHaveLength(3);
});

test('a backup that finds damage keeps no copy of it, and the configuration in memory is saved anew', async () => {
  const proxy = await startTestProxy();
  await proxy.api('POST', '/v1/config/users', { label: 'laptop' });
  const path = join(proxy.dataDir, 'config.db');
  openSqlite(path).exec('PRAGMA wal_checkpoint(TRUNCATE)').close();
  breakPage(path, 'audit');
  expect((await proxy.api('POST', '/v1/backups')).body.error.message).toContain('has been set aside');
  expect(await backupsOf(proxy, 'config')).toMatchObject({ backups: [], damage: null });
  await proxy.close();
  expect(await labels(await startTestProxy({ dataDir: proxy.dataDir }))).toEqual(['laptop']);
});

test('while a damaged configuration hides the retention setting, no old request is deleted', async () => {
  fakeClock();
  const dataDir = tempFolder();
  seedLedger(join(dataDir, 'ledger.db'), [sampleRow({ ts_ms: Date.now() - 900 * DAY_MS })]);
  writeFileSync(join(dataDir, 'config.db'), Buffer.alloc(8192));
  const proxy = await startTestProxy({ dataDir });
  const keptAfterAMinute = async () => {
    vi.advanceTimersByTime(60_000);
    return (await proxy.api('GET', '/v1/usage/requests?range=all')).body.data.length;
  };
  expect(await keptAfterAMinute()).toBe(1);
  await proxy.api('DELETE', '/v1/backups/damage/config');
  expect(await keptAfterAMinute()).toBe(0);
});
