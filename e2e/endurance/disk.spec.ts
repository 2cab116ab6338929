import { chmodSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Pool } from 'undici';
import { openSqlite } from '../../proxy-core/storage/sqlite';
import type { ServedApp } from '../browser/served-app';
import { test as base, expect, poll, requestsInTotal, STREAM, together } from './fixtures';

/** Each answer costs 14 millionths of a dollar, and the ledger starts with one. */
const test = base.extend({
  app: async ({ app, startEngine }, use) => {
    const engine = await startEngine();
    const budget = { usd: 100, period: 'month' };
    await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url, budget });
    await app.api('PUT', '/v1/config/backends/box/models/m', { price: { input: 1, output: 2 } });
    await app.chat('box/m');
    await app.stop();
    await use(app);
  },
});

const storage = (app: ServedApp) => app.api('GET', '/v1/usage/storage');
const spent = async (app: ServedApp) => (await app.api('GET', '/v1/usage/budgets')).data[0].spent_micros;

async function expectRowsToWait(app: ServedApp, trouble: RegExp): Promise<void> {
  for (let count = 0; count < 20; count++) {
    expect(await (await app.post('/v1/chat/completions', STREAM)).text()).toMatch(/Hello.* there.*\[DONE\]\n\n$/s);
  }
  expect(await storage(app)).toMatchObject({ trouble: expect.stringMatching(trouble), waiting_rows: 20 });
}

async function expectRowsToLand(app: ServedApp): Promise<void> {
  await poll(() => storage(app)).toMatchObject({ trouble: null, waiting_rows: 0, dropped_rows: 0 });
  expect(await requestsInTotal(app)).toBe(21);
  await poll(() => spent(app)).toBe(21 * 14);
}

function lock(app: ServedApp, mode: 'NORMAL' | 'EXCLUSIVE') {
  return openSqlite(join(app.dataDir, 'ledger.db')).exec(`PRAGMA locking_mode = ${mode}; BEGIN EXCLUSIVE`);
}

/** A data folder on a small disk that only the server's mount namespace has. Gives the way to it from outside. */
async function startOnSmallDisk(app: ServedApp, then = 'true'): Promise<string> {
  const saved = join(app.home, 'saved');
  cpSync(app.dataDir, saved, { recursive: true });
  const script = `mount -t tmpfs -o size=2m none "$1" && cp -r "$2"/. "$1" && cd "$1" && { ${then}; shift 2; exec "$@"; }`;
  await app.start({
    env: { PATH: process.env.PATH },
    wrapper: ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, 'sh', app.dataDir, saved],
  });
  return join(`/proc/${app.process.pid}/root`, app.dataDir);
}

test('a ledger that is locked against all at the start takes its rows afterwards', async ({ app }) => {
  const other = lock(app, 'EXCLUSIVE');
  await app.start();
  await expectRowsToWait(app, /locked/);
  other.close();
  await expectRowsToLand(app);
});

test('rows that a locked ledger has not taken by the quit land at the next start', async ({ app }) => {
  await app.start();
  const other = lock(app, 'NORMAL');
  await expectRowsToWait(app, /locked/);
  await app.stop();
  other.close();
  await app.start();
  await expectRowsToLand(app);
  expect(existsSync(join(app.dataDir, 'ledger.db.waiting.json'))).toBe(false);
});

test('rows past the 50,000 that may wait are counted as dropped, in /health and /metrics', async ({ app }) => {
  await app.start();
  const other = lock(app, 'NORMAL');
  const pool = new Pool(app.url);
  let left = 50_007;
  // A refusal is the cheapest request that has a row.
  await together(16, async () => {
    while (left-- > 0)
      await (await pool.request({ method: 'POST', path: '/v1/chat/completions', body: '{}' })).body.dump();
  });
  await pool.close();
  await poll(() => app.api('GET', '/health')).toMatchObject({ status: 'ok', dropped_rows: 7 });
  expect(await (await fetch(`${app.url}/metrics`)).text()).toContain('\ntandem_ledger_dropped_rows_total 7\n');
  other.close();
  await poll(() => requestsInTotal(app)).toBe(1 + 50_000);
  expect(await app.api('GET', '/health')).toMatchObject({ dropped_rows: 7 });
});

test('a read-only ledger can be read, and is written once it may be', async ({ app }) => {
  chmodSync(join(app.dataDir, 'ledger.db'), 0o400);
  // Without its capabilities, root too is held to a file's mode.
  const wrapper = process.getuid() === 0 ? ['setpriv', '--bounding-set=-all'] : [];
  await app.start({ env: { PATH: process.env.PATH }, wrapper });
  await expectRowsToWait(app, /readonly/);
  expect([await requestsInTotal(app), await spent(app)]).toEqual([1, 21 * 14]);
  for (const file of readdirSync(app.dataDir))
    if (file.startsWith('ledger.db')) chmodSync(join(app.dataDir, file), 0o600);
  await expectRowsToLand(app);
});

test('a disk that fills up holds rows back, and refuses a change and a backup by name', async ({ app }) => {
  const filler = join(await startOnSmallDisk(app), 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(3_000_000))).toThrow('ENOSPC');
  await expectRowsToWait(app, /full/);
  await expect(app.api('POST', '/v1/config/users', { label: 'laptop' })).rejects.toThrow('disk is full');
  await expect(app.api('POST', '/v1/backups')).rejects.toThrow('too little room');
  rmSync(filler);
  await expectRowsToLand(app);
  expect((await app.api('GET', '/v1/config/users')).data).toEqual([]);
});

test('the relay starts on a full disk, and budgets know what was spent', async ({ app }) => {
  const folder = await startOnSmallDisk(app, 'cat /dev/zero > filler');
  expect(await spent(app)).toBe(14);
  await expectRowsToWait(app, /full|I\/O/);
  rmSync(join(folder, 'filler'));
  await expectRowsToLand(app);
});
