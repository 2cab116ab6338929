import { join } from 'node:path';
import { type Database, openSqlite, using } from '../../proxy-core/storage/sqlite';
import { expect, test } from '../browser/fixtures';
import type { ServedApp } from '../browser/served-app';

export { expect, test };

/** ENDURANCE=full gives the long runs, and ENDURANCE_SEED other ones. */
export const FULL = process.env.ENDURANCE === 'full';
export const SEED = Number(process.env.ENDURANCE_SEED ?? 1);

export const poll = <Value>(read: () => Value | Promise<Value>, message?: string) =>
  expect.poll(read, { message, timeout: 60_000, intervals: [20, 50, 100] });

export function query<Result>(app: ServedApp, file: string, read: (db: Database) => Result): Result {
  return using(openSqlite(join(app.dataDir, file), { readonly: true }), read);
}

export const column = (app: ServedApp, sql: string) => query(app, 'ledger.db', (db) => db.prepare(sql).pluck().all());

export const requestsInTotal = async (app: ServedApp) =>
  (await app.api('GET', '/v1/usage/totals?range=all')).requests ?? 0;

export const STREAM = { model: 'box/m', stream: true, messages: [{ role: 'user', content: 'Hi' }] };

/** Runs `count` copies of a client at once. */
export const together = (count: number, client: () => Promise<void>) =>
  Promise.all(Array.from({ length: count }, client));
