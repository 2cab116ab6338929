import { parentPort, workerData } from 'node:worker_threads';
import { BackupFolder, makeStandalone } from '../storage/backup-folder';
import { damageIn, sqliteCode } from '../storage/damage';
import { openOwnDatabase } from '../storage/own-database';
import { type Database, openSqlite, using } from '../storage/sqlite';
import { giveWayToRelay, serve } from '../storage/thread';
import type { BatchContent } from './batch';
import { carryOver } from './carry-over';
import { emptyLog, openForReading, openForWriting } from './connection';
import { type Job, READS, type Reads, runJob } from './operations';
import { LEDGER_FORMAT } from './schema';
import { spendSince } from './spend';
import { type WriteJob, WriteQueue } from './write-queue';

export type WorkerSetup = { role: 'writer'; path: string | null } | { role: 'reader'; path: string };
export type LedgerWorker = typeof api;

const setup: WorkerSetup = workerData;
let db: Database | undefined;
let opened = false;

function connect(): Database {
  db ??= setup.role === 'reader' ? openForReading(setup.path) : openForWriting(setup.path);
  opened = true;
  return db;
}

function disconnect(): void {
  db?.close();
  db = undefined;
}

function onFault(error: unknown): void {
  const finding = damageIn(error);
  if (finding) parentPort?.postMessage(finding);
  // SQLite settles for reading when it opens a file, and never looks again.
  if (sqliteCode(error).startsWith('SQLITE_READONLY')) disconnect();
}

function watched<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    onFault(error);
    throw error;
  }
}

const queue = new WriteQueue(connect, onFault);

const api = {
  commit: (jobs: WriteJob[]) => queue.commit(jobs),
  /** Tries whatever waits once more. `trouble` is the reason if it still cannot be written. */
  catchUp(): { opened: boolean; trouble: string | null } {
    queue.drain();
    return { opened, trouble: queue.trouble };
  },
  spendSince(since_ms: number, until_ms: number) {
    const batches = queue.waiting.filter(({ name }) => name === 'appendBatch');
    const shares = batches.flatMap(({ argument }) => (argument as BatchContent).shares);
    const spendIn = (source: Database) => watched(() => spendSince(source, since_ms, until_ms, shares));
    if (opened || setup.path === null) return spendIn(connect());
    // A file that a full disk keeps from being opened for all can still tell what was spent.
    return using(openOwnDatabase(setup.path, LEDGER_FORMAT, { timeout: 0, exclusive: true }), spendIn);
  },
  emptyLog: () => emptyLog(connect()),
  read: (job: Job<keyof Reads>) => watched(() => runJob(READS, connect(), job)),
  readJson: (job: Job<keyof Reads>): string => JSON.stringify(api.read(job)),
  disconnect,
  setAside(finding: string): void {
    disconnect();
    new BackupFolder(setup.path ?? '').setAside(finding);
    queue.drain();
  },
  swapInDraft(): void {
    const folder = new BackupFolder(setup.path ?? '');
    using(openForWriting(folder.draft), (draft) => carryOver(draft, [...folder.damagedFiles(), folder.database]));
    disconnect();
    const replaced = folder.swapInDraft(connect);
    try {
      using(openSqlite(replaced, { fileMustExist: true }), (copy) => makeStandalone(copy, LEDGER_FORMAT));
    } catch {
      // What was replaced may be beyond writing to, and the restore has succeeded all the same.
    }
  },
};

if (setup.role === 'reader') giveWayToRelay();
if (parentPort) serve(parentPort, api, disconnect);
