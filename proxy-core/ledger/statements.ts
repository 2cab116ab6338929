import type { Statement } from 'better-sqlite3';
import type { Database } from '../storage/sqlite';

const prepared = new WeakMap<Database, Map<string, Statement>>();

/** Prepares each text once per connection. Keep values out of the text. */
export function statement<Row = unknown>(db: Database, sql: string): Statement<unknown[], Row> {
  const statements = prepared.get(db) ?? new Map<string, Statement>();
  const found = statements.get(sql) ?? db.prepare(sql);
  prepared.set(db, statements.set(sql, found));
  return found as Statement<unknown[], Row>;
}
