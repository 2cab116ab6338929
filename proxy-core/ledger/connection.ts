import { type DatabaseFormat, openOwnDatabase } from '../storage/own-database';
import { type Database, openSqlite } from '../storage/sqlite';
import { defineFunctions } from './append';
import { LEDGER_FORMAT } from './schema';

const WAL_SIZE_LIMIT = 16 * 1024 * 1024;

/** Null gives a ledger in memory. */
export function openForWriting(path: string | null): Database {
  const db = path === null ? openInMemory(LEDGER_FORMAT) : openOwnDatabase(path, LEDGER_FORMAT);
  // A commit survives a crash of the app without waiting for the disk; a power cut may lose the last ones.
  db.pragma('synchronous = NORMAL');
  // The queue does the waiting, so that the thread can go on answering.
  db.pragma('busy_timeout = 0');
  db.pragma(`journal_size_limit = ${WAL_SIZE_LIMIT}`);
  db.pragma('temp_store = MEMORY');
  defineFunctions(db);
  return db;
}

export function openForReading(path: string): Database {
  const db = openSqlite(path, { readonly: true });
  db.pragma('temp_store = MEMORY');
  return db;
}

function openInMemory({ migrations }: DatabaseFormat): Database {
  return openSqlite(':memory:').exec(migrations.join(';'));
}
