import { statSync } from 'node:fs';
import { StartError } from '../contract/start';
import { type DatabaseFormat, openOwnDatabase } from '../storage/own-database';
import { type Database, openSqlite } from '../storage/sqlite';
import { defineFunctions } from './rollup-writes';
import { LEDGER_FORMAT } from './schema';

const WAL_SIZE_LIMIT = 16 * 1024 * 1024;

/** Null gives a ledger in memory. */
export function openForWriting(path: string | null): Database {
  // The queue does the waiting for a lock, so that the thread can go on answering.
  const db = path === null ? openInMemory(LEDGER_FORMAT) : openOwnDatabase(path, LEDGER_FORMAT, { timeout: 0 });
  // A commit survives a crash of the app without waiting for the disk; a power cut may lose the last ones.
  db.pragma('synchronous = NORMAL');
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

/** For a command that runs while no core does. It neither creates nor migrates a file; a missing one reads as empty. */
export function openWithoutOwner(path: string): Database {
  if (!statSync(path, { throwIfNoEntry: false })?.size) return openInMemory(LEDGER_FORMAT);
  try {
    const db = openForReading(path);
    const [id, version] = ['application_id', 'user_version'].map((name) => db.pragma(name, { simple: true }));
    if (id !== LEDGER_FORMAT.applicationId) throw new Error('it is not a ledger of Tandem Dash');
    if (version !== LEDGER_FORMAT.migrations.length) throw new Error('another version wrote it; start the app first');
    return db;
  } catch (error) {
    throw new StartError(`Cannot read ${path}: ${(error as Error).message}.`);
  }
}

/** False when a reader or a lock is in the way. */
export function emptyLog(db: Database): boolean {
  return db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
}

function openInMemory({ migrations }: DatabaseFormat): Database {
  return openSqlite(':memory:').exec(migrations.join(';'));
}
