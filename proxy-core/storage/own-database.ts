import { closeSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { StartError } from '../contract/start';
import { BackupFolder } from './backup-folder';
import { DamagedDatabase } from './damage';
import { createPrivately, type Database, openSqlite } from './sqlite';

export interface DatabaseFormat {
  /** For messages, such as "the ledger". */
  name: string;
  /** A file of this name is taken for ours even when its header is gone. */
  fileName: string;
  applicationId: number;
  /** SQL scripts. The one at index n takes format n to n + 1; a released one never changes. */
  migrations: readonly string[];
  /** While this table is empty, nothing is worth a backup. */
  mainTable: string;
  /** SQL that takes out of a backup what must not outlive its original. */
  leaveOut?: string;
}

interface OpenOptions {
  /** How long to wait for a lock, in ms. */
  timeout?: number;
  /** Shuts other connections out, and so needs no index file beside the log, for which a full disk has no room. */
  exclusive?: boolean;
}

const SQLITE_MAGIC = 'SQLite format 3\0';
const HEADER = { bytes: 100, version: 60, applicationId: 68 };

/**
 * Refuses a foreign or newer file, and gives the format of our own; 0 for one that is missing, empty or out of reach.
 * SQLite may write to a file that it merely opens, so the header is read by hand. Closing that descriptor drops every
 * lock that the process holds on the file: call this only before any of its threads has opened it.
 */
export function inspectClosedFile(path: string, format: DatabaseFormat): number {
  const header = readHeader(path);
  if (header.length === 0) return 0;
  if (header.length < HEADER.bytes || header.toString('latin1', 0, SQLITE_MAGIC.length) !== SQLITE_MAGIC) {
    throw basename(path) === format.fileName
      ? new DamagedDatabase(path, 'it is not a database')
      : foreign(path, format);
  }
  return acceptedVersion(path, format, header.readInt32BE(HEADER.applicationId), header.readInt32BE(HEADER.version));
}

/** Opens or creates one of our databases. An older format is backed up, then migrated whole or not at all. */
export function openOwnDatabase(path: string, format: DatabaseFormat, options: OpenOptions = {}): Database {
  const { timeout = 5000, exclusive = false } = options;
  createPrivately(path);
  const db = openSqlite(path, { timeout });
  try {
    if (exclusive) db.pragma('locking_mode = EXCLUSIVE');
    const version = versionOf(db, format);
    if (version > 0 && version < format.migrations.length) backUpBeforeUpgrade(db, format);
    migrate(db, format);
    db.pragma('journal_mode = WAL');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function migrate(db: Database, format: DatabaseFormat): void {
  const { applicationId, migrations } = format;
  const version = versionOf(db, format);
  if (version === migrations.length) return;
  db.transaction(() => {
    for (const script of migrations.slice(version)) db.exec(script);
    db.pragma(`application_id = ${applicationId}`);
    db.pragma(`user_version = ${migrations.length}`);
  })();
  // An older version looks only at the header, so the new number must not stay in the log.
  db.pragma('wal_checkpoint(FULL)');
}

function backUpBeforeUpgrade(db: Database, format: DatabaseFormat): void {
  const folder = new BackupFolder(db.name);
  try {
    db.prepare('VACUUM INTO ?').run(folder.startDraft());
    folder.keepDraft('upgrade', format);
  } finally {
    folder.dropDraft();
  }
}

function versionOf(db: Database, format: DatabaseFormat): number {
  const read = (name: string) => Number(db.pragma(name, { simple: true }));
  const isNew = read('schema_version') === 0;
  return isNew ? 0 : acceptedVersion(db.name, format, read('application_id'), read('user_version'));
}

function acceptedVersion(path: string, format: DatabaseFormat, applicationId: number, version: number): number {
  if (applicationId !== format.applicationId) throw foreign(path, format);
  if (version <= format.migrations.length) return version;
  throw new StartError(`${path} was written by a newer Tandem Dash, so it was left alone. Update the app.`);
}

function foreign(path: string, { name }: DatabaseFormat): StartError {
  return new StartError(`${path} is not ${name} of Tandem Dash, so it was left alone. Move it or name another.`);
}

function readHeader(path: string): Buffer {
  const header = Buffer.alloc(HEADER.bytes);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return header.subarray(0, readSync(file, header));
  } catch {
    return header.subarray(0, 0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
