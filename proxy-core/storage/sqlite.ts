import type BetterSqlite3 from 'better-sqlite3';

export type Database = BetterSqlite3.Database;

/** Version 13 needs Node-API 10 and crashes anything older, which gets version 12. */
export function openSqlite(path: string, options?: BetterSqlite3.Options): Database {
  const Sqlite: typeof BetterSqlite3 =
    Number(process.versions.napi) >= 10 ? require('better-sqlite3') : require('better-sqlite3-node20');
  return new Sqlite(path, options);
}
