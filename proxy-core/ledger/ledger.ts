import { setTimeout as sleep } from 'node:timers/promises';
import type { LedgerRow, LedgerSink, Spend } from '../contract/ledger';
import type { LedgerHealth } from '../contract/usage';
import { Batch } from './batch';
import type { ArgumentOf, Reads, Writes } from './operations';
import { failed, type Settled, Thread, unwrap } from './thread';
import type { LedgerWorker, WorkerSetup } from './worker';
import workerPath from './worker?modulePath';
import type { WriteJob } from './write-queue';

/** With the time to commit, this keeps a row's way to the disk under 100 ms. */
const GATHER_MS = 40;
const MOST_WAITING = 50_000;
const PRUNE_EVERY_MS = 60_000;
const PATIENCE_MS = 2000;
const POLL_MS = 5;

export interface LedgerOptions {
  /** Null keeps the ledger in memory. */
  path: string | null;
  retentionDays(): number;
  /** Called after rows were committed or dropped. */
  onWritten(): void;
  /** How many rows, and how many other writes, may wait for a file that cannot be written. */
  mostWaiting?: number;
}

export async function openLedger(options: LedgerOptions): Promise<Ledger> {
  const writer = startThread({ role: 'writer', path: options.path });
  try {
    await writer.call('open');
  } catch (error) {
    await writer.stop();
    throw error;
  }
  return new Ledger(options, writer);
}

function startThread(setup: WorkerSetup): Thread<LedgerWorker> {
  return new Thread(workerPath, setup);
}

/** The relay thread's handle on the ledger. The database itself is touched only by the writer and the reader. */
export class Ledger implements LedgerSink {
  droppedRows = 0;
  private readonly reader: Thread<LedgerWorker>;
  private readonly pruneTimer = setInterval(() => this.prune().catch(() => {}), PRUNE_EVERY_MS).unref();
  private batch = new Batch();
  private readonly outbox: { job: WriteJob; settle(result: Settled): void }[] = [];
  private gathering: NodeJS.Timeout | undefined;
  private waitingRows = 0;
  private waitingWrites = 0;
  private pruning: Promise<void> | undefined;

  constructor(
    private readonly options: LedgerOptions,
    private readonly writer: Thread<LedgerWorker>,
  ) {
    // Threads cannot share a database in memory.
    this.reader = options.path === null ? writer : startThread({ role: 'reader', path: options.path });
  }

  record(row: LedgerRow): void {
    if (this.waitingRows >= (this.options.mostWaiting ?? MOST_WAITING)) {
      this.droppedRows++;
      this.options.onWritten();
      return;
    }
    this.waitingRows++;
    this.batch.add(row);
    this.sendSoon();
  }

  spendSince(since_ms: number): Promise<Spend> {
    this.send();
    return this.writer.call('spendSince', since_ms);
  }

  /** Resolves once committed, which on a locked ledger is when the lock goes. Rejects when too much is waiting. */
  async write<Name extends keyof Writes>(
    name: Name,
    argument: ArgumentOf<Writes[Name]>,
  ): Promise<ReturnType<Writes[Name]>> {
    if (this.waitingWrites >= (this.options.mostWaiting ?? MOST_WAITING))
      throw new Error('The ledger cannot be written, and its queue is full.');
    this.waitingWrites++;
    this.sendSoon();
    const result = await new Promise<Settled>((settle) => this.outbox.push({ job: { name, argument }, settle }));
    this.waitingWrites--;
    return unwrap(result) as ReturnType<Writes[Name]>;
  }

  /** Sees all that was recorded or written before the call, unless the ledger cannot be written just now. */
  async read<Name extends keyof Reads>(
    name: Name,
    argument: ArgumentOf<Reads[Name]>,
  ): Promise<ReturnType<Reads[Name]>> {
    await this.readyToRead();
    return (await this.reader.call('read', { name, argument })) as ReturnType<Reads[Name]>;
  }

  /** As `read`, but serialised by the reader, so that a large answer costs the relay's thread next to nothing. */
  async readJson<Name extends keyof Reads>(name: Name, argument: ArgumentOf<Reads[Name]>): Promise<string> {
    await this.readyToRead();
    return this.reader.call('readJson', { name, argument });
  }

  async health(): Promise<LedgerHealth> {
    const { trouble } = await this.catchUp();
    const in_memory = this.options.path === null;
    return { trouble, waiting_rows: this.waitingRows, dropped_rows: this.droppedRows, in_memory };
  }

  /** Deletes what has expired, in steps between which new rows are committed. It also runs by itself every minute. */
  prune(): Promise<void> {
    const steps = async () => {
      while (await this.write('prune', { now_ms: Date.now(), days: this.options.retentionDays() }));
    };
    this.pruning ??= steps().finally(() => {
      this.pruning = undefined;
    });
    return this.pruning;
  }

  /** Empties the write-ahead log, where erased data would linger. It waits a while for queries under way to end. */
  async emptyLog(): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await this.writer.call('emptyLog'))) {
      if (Date.now() > deadline) throw new Error('The ledger is in use, so its log could not be emptied. Try again.');
      await sleep(POLL_MS);
    }
  }

  async close(): Promise<void> {
    clearInterval(this.pruneTimer);
    const deadline = Date.now() + PATIENCE_MS;
    this.send();
    while (this.waitingRows > 0 && Date.now() < deadline) await sleep(POLL_MS);
    // The writer goes last, since the last connection folds the write-ahead log into the file.
    await this.reader.stop();
    await this.writer.stop();
  }

  /** The reader must not open a file before the writer has checked and migrated it. */
  private async readyToRead(): Promise<void> {
    const { opened, trouble } = await this.catchUp();
    if (!opened) throw new Error(`The ledger cannot be opened: ${trouble}`);
  }

  private catchUp() {
    this.send();
    return this.writer.call('catchUp');
  }

  private sendSoon(): void {
    this.gathering ??= setTimeout(() => this.send(), GATHER_MS);
  }

  private send(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    const outbox = [...this.takeBatch(), ...this.outbox.splice(0)];
    if (outbox.length === 0) return;
    const jobs = outbox.map(({ job }) => job);
    // Only the callbacks are kept, so that rows which wait for the disk are not held on both threads.
    const settlers = outbox.map(({ settle }) => settle);
    this.writer
      .call('commit', jobs)
      .catch((error) => settlers.map(() => failed(error)))
      .then((results) => {
        for (const [index, result] of results.entries()) settlers[index]?.(result);
      });
  }

  private takeBatch(): typeof this.outbox {
    const { size, content } = this.batch;
    if (size === 0) return [];
    this.batch = new Batch();
    const settle = (result: Settled) => {
      this.waitingRows -= size;
      if ('error' in result) this.droppedRows += size;
      this.options.onWritten();
    };
    return [{ job: { name: 'appendBatch', argument: content }, settle }];
  }
}
