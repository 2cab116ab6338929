import type { LedgerRow } from '../contract/ledger';
import { failed, type Settled } from '../storage/thread';
import { Batch, type BatchContent } from './batch';
import type { WriteJob } from './write-queue';

/** With the time to commit, this keeps a row's way to the disk under 100 ms. */
const GATHER_MS = 40;

interface Letter {
  job: WriteJob;
  settle(result: Settled): void;
}

/** Gathers writes for the writer's thread, and holds on to them until they are committed. */
export class Outbox {
  waitingRows = 0;
  waitingJobs = 0;
  private readonly rows: LedgerRow[] = [];
  private readonly letters: Letter[] = [];
  private readonly uncommitted = new Set<BatchContent>();
  private gathering: NodeJS.Timeout | undefined;

  constructor(
    private readonly commit: (jobs: WriteJob[]) => Promise<Settled[]>,
    private readonly onRowsSettled: (dropped: number) => void,
  ) {}

  /** The batches that were sent and have not landed, oldest first. */
  get waitingBatches(): BatchContent[] {
    return [...this.uncommitted];
  }

  addRow(row: LedgerRow): void {
    this.waitingRows++;
    this.rows.push(row);
    this.sendSoon();
  }

  async addJob(job: WriteJob): Promise<Settled> {
    this.waitingJobs++;
    this.sendSoon();
    const result = await new Promise<Settled>((settle) => this.letters.push({ job, settle }));
    this.waitingJobs--;
    return result;
  }

  send(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    const letters = [...this.takeBatch(), ...this.letters.splice(0)];
    if (letters.length === 0) return;
    const jobs = letters.map(({ job }) => job);
    // A thread that dies may or may not have committed. Every write can be repeated, so its successor gets them again.
    this.commit(jobs)
      .catch(() => this.commit(jobs))
      .catch((error) => jobs.map(() => failed(error)))
      .then((results) => {
        for (const [index, result] of results.entries()) letters[index]?.settle(result);
      });
  }

  private sendSoon(): void {
    this.gathering ??= setTimeout(() => this.send(), GATHER_MS);
  }

  private takeBatch(): Letter[] {
    if (this.rows.length === 0) return [];
    // In one loop, a row takes a fraction of the time that it would between other requests' work.
    const batch = new Batch();
    for (const row of this.rows.splice(0)) batch.add(row);
    const { size, content } = batch;
    this.uncommitted.add(content);
    const settle = (result: Settled) => {
      this.uncommitted.delete(content);
      this.waitingRows -= size;
      this.onRowsSettled('error' in result ? size : 0);
    };
    return [{ job: { name: 'appendBatch', argument: content }, settle }];
  }
}
