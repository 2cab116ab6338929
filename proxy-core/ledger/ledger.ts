import { setTimeout as sleep } from 'node:timers/promises';
import type { LedgerRow, LedgerSink, Spend } from '../contract/ledger';
import { StartError } from '../contract/start';
import type { LedgerHealth } from '../contract/usage';
import { BackupFolder } from '../storage/backup-folder';
import { inspectClosedFile } from '../storage/own-database';
import { Thread, unwrap } from '../storage/thread';
import { LeftOverRows } from './left-over';
import type { ArgumentOf, Reads, Writes } from './operations';
import { Outbox } from './outbox';
import { retentionClock } from './retention-clock';
import { LEDGER_FORMAT } from './schema';
import type { LedgerWorker, WorkerSetup } from './worker';
import workerPath from './worker?modulePath';

const MOST_WAITING = 50_000;
const PRUNE_EVERY_MS = 60_000;
const PATIENCE_MS = 2000;
const POLL_MS = 5;

export interface LedgerOptions {
  /** Null keeps the ledger in memory. */
  path: string | null;
  /** Null while nothing may be deleted. */
  retentionDays(): number | null;
  /** Called after rows were committed or dropped. */
  onWritten(): void;
  onDropped?(): void;
  /** The file was damaged, and a new one has taken its place. */
  onSetAside?(): void;
  /** How many rows, and how many other writes, may wait for a file that cannot be written. */
  mostWaiting?: number;
}

/** Only a foreign or newer file stops the start. With one that is damaged or out of reach, the relay still works. */
export async function openLedger(options: LedgerOptions): Promise<Ledger> {
  const { path } = options;
  const version = path && (await inspect(path));
  const ledger = new Ledger(options);
  // The backup before a migration can take minutes, for which rows wait and the start does not.
  if (!version || version === LEDGER_FORMAT.migrations.length) await ledger.health();
  return ledger;
}

async function inspect(path: string): Promise<number> {
  try {
    return await new BackupFolder(path).openAnewIfDamaged(() => inspectClosedFile(path, LEDGER_FORMAT));
  } catch (error) {
    if (error instanceof StartError) throw error;
    // A damaged file that cannot be moved is the writer's trouble, like any that cannot be written.
    return 0;
  }
}

/** The relay thread's handle on the ledger. The database itself is touched only by the writer and the reader. */
export class Ledger implements LedgerSink {
  droppedRows = 0;
  /** From then on, nothing more can be written. */
  closed = false;
  private lastCrash: string | null = null;
  private readonly writer: Thread<LedgerWorker>;
  private readonly reader: Thread<LedgerWorker>;
  private readonly outbox: Outbox;
  private readonly mostWaiting: number;
  private readonly pruneTimer = setInterval(() => this.prune().catch(() => {}), PRUNE_EVERY_MS).unref();
  private readonly retentionNow = retentionClock();
  private pruning: Promise<void> | undefined;
  private swapping: Promise<void> | undefined;
  private leftOver: LeftOverRows | undefined;

  constructor(private readonly options: LedgerOptions) {
    const { path } = options;
    this.mostWaiting = options.mostWaiting ?? MOST_WAITING;
    this.writer = this.newThread({ role: 'writer', path });
    // Threads cannot share a database in memory.
    this.reader = path === null ? this.writer : this.newThread({ role: 'reader', path });
    this.outbox = new Outbox(
      (jobs) => this.writer.call('commit', jobs),
      (dropped) => this.rowsSettled(dropped),
    );
    if (path !== null) this.takeUp(new LeftOverRows(path));
  }

  record(row: LedgerRow): void {
    if (this.outbox.waitingRows < this.mostWaiting) this.outbox.addRow(row);
    else this.rowsSettled(1);
  }

  spendSince(since_ms: number, until_ms = Number.POSITIVE_INFINITY): Promise<Spend> {
    this.outbox.send();
    return this.writer.call('spendSince', since_ms, until_ms);
  }

  /** Resolves once committed, which on a locked ledger is when the lock goes. Rejects when too much is waiting. */
  async write<Name extends keyof Writes>(
    name: Name,
    argument: ArgumentOf<Writes[Name]>,
  ): Promise<ReturnType<Writes[Name]>> {
    if (this.outbox.waitingJobs >= this.mostWaiting)
      throw new Error('The ledger cannot be written, and its queue is full.');
    return unwrap(await this.outbox.addJob({ name, argument })) as ReturnType<Writes[Name]>;
  }

  /** Sees all that was recorded or written before the call, unless the ledger cannot be written just now. */
  async read<Name extends keyof Reads>(
    name: Name,
    argument: ArgumentOf<Reads[Name]>,
  ): Promise<ReturnType<Reads[Name]>> {
    return (await this.whenReadable(() => this.reader.call('read', { name, argument }))) as ReturnType<Reads[Name]>;
  }

  /** As `read`, but serialised by the reader, so that a large answer costs the relay's thread next to nothing. */
  readJson<Name extends keyof Reads>(name: Name, argument: ArgumentOf<Reads[Name]>): Promise<string> {
    return this.whenReadable(() => this.reader.call('readJson', { name, argument }));
  }

  async health(): Promise<LedgerHealth> {
    const { trouble } = await this.catchUp();
    return {
      trouble,
      waiting_rows: this.outbox.waitingRows,
      dropped_rows: this.droppedRows,
      last_crash: this.lastCrash,
      in_memory: this.options.path === null,
    };
  }

  /** Deletes what has expired, in steps between which new rows are committed. It also runs by itself every minute. */
  prune(): Promise<void> {
    const steps = async () => {
      const days = this.options.retentionDays();
      while (days !== null && (await this.write('prune', { now_ms: this.retentionNow(), days })));
    };
    this.pruning ??= steps().finally(() => {
      this.pruning = undefined;
    });
    return this.pruning;
  }

  /** Empties the write-ahead log, where erased data would linger. It waits a while for queries under way to end. */
  async emptyLog(): Promise<void> {
    if (await soon(() => this.writer.call('emptyLog'))) return;
    throw new Error('The ledger is in use, so its log could not be emptied. Try again.');
  }

  /** Moves a damaged file to the backups and goes on with a new one, in which the waiting rows land. */
  async setAside(finding: string): Promise<void> {
    if (this.swapping) return;
    await this.swap(() => this.writer.call('setAside', finding));
    this.options.onSetAside?.();
  }

  /** Goes on with the backup folder's draft, to which the requests since are carried over. */
  async swapInDraft(): Promise<void> {
    while (this.swapping) await this.swapping;
    await this.swap(() => this.writer.call('swapInDraft'));
  }

  async close(): Promise<void> {
    clearInterval(this.pruneTimer);
    this.outbox.send();
    const { path } = this.options;
    if (!(await soon(() => this.outbox.waitingRows === 0)) && path !== null) {
      this.leftOver = undefined;
      new LeftOverRows(path).keep(this.outbox.waitingBatches);
    }
    // The writer goes last, since the last connection folds the write-ahead log into the file.
    if (this.reader !== this.writer) await this.reader.stop();
    this.outbox.send();
    this.closed = true;
    await this.writer.stop();
  }

  private newThread(setup: WorkerSetup): Thread<LedgerWorker> {
    return new Thread(workerPath, setup, {
      // Where the file cannot be moved, the writer's trouble goes on saying what is wrong.
      onReport: (finding) => this.setAside(finding).catch(() => {}),
      onCrash: (cause) => {
        this.lastCrash = cause;
        console.error(`The ledger's ${setup.role} crashed and is restarted. The cause: ${cause}`);
      },
    });
  }

  private takeUp(leftOver: LeftOverRows): void {
    for (const batch of leftOver.read()) {
      for (const row of batch) this.outbox.addRow(row);
      this.outbox.send();
      this.leftOver = leftOver;
    }
  }

  private rowsSettled(dropped: number): void {
    this.droppedRows += dropped;
    if (dropped > 0) this.options.onDropped?.();
    else if (this.leftOver && this.outbox.waitingRows === 0) {
      this.leftOver.clear();
      this.leftOver = undefined;
    }
    this.options.onWritten();
  }

  /** The reader lets go of the file first, and is given no query until the other is in place. */
  private swap(exchange: () => Promise<void>): Promise<void> {
    const swapped = this.reader.call('disconnect').then(exchange);
    const done = () => {
      this.swapping = undefined;
    };
    this.swapping = swapped.then(done, done);
    return swapped;
  }

  /** The reader must not open a file before the writer has checked and migrated it. */
  private async whenReadable<Result>(read: () => Promise<Result>): Promise<Result> {
    const { opened, trouble } = await this.catchUp();
    if (!opened) throw new Error(`The ledger cannot be opened: ${trouble}`);
    while (this.swapping) await this.swapping;
    const result = read();
    // Connections share the log's index, so the writer cannot open it anew for writing while the reader holds it.
    if (trouble && this.reader !== this.writer) this.reader.call('disconnect').catch(() => {});
    return result;
  }

  private async catchUp(): Promise<{ opened: boolean; trouble: string | null }> {
    this.outbox.send();
    const state = await this.writer.call('catchUp');
    return this.swapping ? this.swapping.then(() => this.writer.call('catchUp')) : state;
  }
}

/** Whether the condition comes true within a short wait. */
async function soon(condition: () => boolean | Promise<boolean>): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
