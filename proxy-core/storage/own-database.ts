import { closeSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { StartError } from '../contract/start';
import { type Database, openSqlite } from './sqlite';

export interface DatabaseFormat {
  /** For messages, such as "the ledger". */
  name: string;
  applicationId: number;
  /** SQL scripts. The one at index n takes format n to n + 1; a released one never changes. */
  migrations: readonly string[];
}

const SQLITE_MAGIC = 'SQLite format 3\0';
const APPLICATION_ID_OFFSET = 68;

/** Opens or creates one of our databases and migrates it. Anyone else's, or a newer one, is refused untouched. */
export function openOwnDatabase(path: string, format: DatabaseFormat): Database {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, 'a', 0o600));
  refuseForeignFile(path, format);
  const db = openSqlite(path);
  try {
    migrate(db, format);
    db.pragma('journal_mode = WAL');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** SQLite may write to a file that it merely opens, so the header is read by hand. An empty file passes. */
export function refuseForeignFile(path: string, format: DatabaseFormat): void {
  const file = openSync(path, 'r');
  const header = Buffer.alloc(100);
  const size = readSync(file, header, 0, header.length, 0);
  closeSync(file);
  const isSqlite = header.toString('latin1', 0, SQLITE_MAGIC.length) === SQLITE_MAGIC;
  if (size === 0 || (isSqlite && header.readInt32BE(APPLICATION_ID_OFFSET) === format.applicationId)) return;
  throw new StartError(`${path} is not ${format.name} of Tandem Dash, so it was left alone. Move it or name another.`);
}

function migrate(db: Database, { applicationId, migrations }: DatabaseFormat): void {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version > migrations.length) {
    throw new StartError(`${db.name} was written by a newer Tandem Dash, so it was left alone. Update the app.`);
  }
  if (version === migrations.length) return;
  db.transaction(() => {
    for (const script of migrations.slice(version)) db.exec(script);
    db.pragma(`application_id = ${applicationId}`);
    db.pragma(`user_version = ${migrations.length}`);
  })();
}
