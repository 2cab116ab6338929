import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';

export type Database = BetterSqlite3.Database;

/** Version 13 needs Node-API 10 and crashes anything older, which gets version 12. */
export function openSqlite(path: string, options?: BetterSqlite3.Options): Database {
  const Sqlite: typeof BetterSqlite3 =
    Number(process.versions.napi) >= 10 ? require('better-sqlite3') : require('better-sqlite3-node20');
  return new Sqlite(path, options);
}

/** Leaves a file that exists unopened. SQLite gives the log and its index the same permissions. */
export function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

/** Closes the database after `use`. */
export function using<Result>(db: Database, use: (db: Database) => Result): Result {
  try {
    return use(db);
  } finally {
    db.close();
  }
}
