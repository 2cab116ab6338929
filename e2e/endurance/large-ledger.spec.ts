import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { openSqlite, using } from '../../proxy-core/storage/sqlite';
import { expect, FULL, poll, requestsInTotal, test } from './fixtures';

const MEGABYTES = FULL ? 2500 : 400;

test(`a ledger of ${MEGABYTES} MB is backed up while the relay works, and a quit gives a backup up`, async ({
  app,
  startEngine,
}) => {
  test.setTimeout(600_000);
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: (await startEngine()).url });
  await app.stop();
  using(openSqlite(join(app.dataDir, 'ledger.db')), (db) =>
    db.exec(`PRAGMA journal_mode = MEMORY; CREATE TABLE ballast AS
      WITH counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < ${MEGABYTES})
      SELECT zeroblob(1000000) FROM counted`),
  );
  await app.start();
  await app.chat('box/m');
  const folder = join(app.dataDir, 'dash-backup');
  const copying = () => existsSync(join(folder, 'ledger.db.draft'));
  // A long run also sees the weekly backup begin.
  const backups = () => readdirSync(folder).filter((name) => /^ledger.*manual/.test(name));

  const startedAt = performance.now();
  const backedUp = app.api('POST', '/v1/backups');
  await poll(copying).toBe(true);
  const waits: number[] = [];
  while (copying()) {
    const askedAt = performance.now();
    expect(await app.chat('box/m')).toBe(200);
    waits.push(performance.now() - askedAt);
  }
  await backedUp;
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(
    `${seconds} s, with ${waits.length} requests meanwhile; the slowest took ${Math.round(Math.max(...waits))} ms.`,
  );
  expect(waits.length, 'requests served during the backup').toBeGreaterThan(3);
  expect(await requestsInTotal(app)).toBe(waits.length + 1);
  const made = backups();
  expect(made.map((name) => statSync(join(folder, name)).size > MEGABYTES * 1e6)).toEqual([true]);

  const givenUp = app.api('POST', '/v1/backups').catch(() => {});
  await poll(copying).toBe(true);
  await app.stop();
  await givenUp;
  expect([backups(), copying()]).toEqual([made, false]);
});
