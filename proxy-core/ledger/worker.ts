import { getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { StartError } from '../contract/start';
import type { Database } from '../storage/sqlite';
import type { BatchContent } from './batch';
import { emptyLog, openForReading, openForWriting, openWithoutOwner } from './connection';
import { type Job, READS, type Reads, runJob } from './operations';
import { spendSince } from './spend';
import { serve } from './thread';
import { type WriteJob, WriteQueue } from './write-queue';

export type WorkerSetup = { role: 'writer'; path: string | null } | { role: 'reader'; path: string };
export type LedgerWorker = typeof api;

const setup: WorkerSetup = workerData;
let db: Database | undefined;

function connect(): Database {
  db ??= setup.role === 'reader' ? openForReading(setup.path) : openForWriting(setup.path);
  return db;
}

const queue = new WriteQueue(connect);

const api = {
  /** Only a file that is not ours stops the start. With one that is out of reach for now, the relay still works. */
  open() {
    try {
      connect();
    } catch (error) {
      if (error instanceof StartError) throw error;
    }
  },
  commit: (jobs: WriteJob[]) => queue.commit(jobs),
  /** Tries whatever waits once more. `trouble` is the reason if it still cannot be written. */
  catchUp(): { opened: boolean; trouble: string | null } {
    queue.drain();
    return { opened: db !== undefined, trouble: queue.trouble };
  },
  spendSince(since_ms: number) {
    const batches = queue.waiting.filter(({ name }) => name === 'appendBatch');
    const shares = batches.flatMap(({ argument }) => (argument as BatchContent).shares);
    // A file that cannot be opened for writing may still tell what was spent.
    const source = db ?? openWithoutOwner(setup.path ?? '');
    const spend = spendSince(source, since_ms, shares);
    if (source !== db) source.close();
    return spend;
  },
  emptyLog: () => emptyLog(connect()),
  read: (job: Job<keyof Reads>) => runJob(READS, connect(), job),
  readJson: (job: Job<keyof Reads>) => JSON.stringify(runJob(READS, connect(), job)),
};

// On Linux a priority belongs to the thread, so a query gives way to the relay. Elsewhere it would slow the process.
if (setup.role === 'reader' && process.platform === 'linux') setPriority(Math.min(getPriority() + 5, 19));

if (parentPort) serve(parentPort, api, () => db?.close());
