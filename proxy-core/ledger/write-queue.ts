import { messageOf } from '../base/error-message';
import { sqliteCode } from '../storage/damage';
import type { Database } from '../storage/sqlite';
import { failed, type Settled } from '../storage/thread';
import { type Job, runJob, WRITES, type Writes } from './operations';

const RETRY_MS = 200;
const STORAGE_FAULT = /^SQLITE_(BUSY|LOCKED|FULL|IOERR|READONLY|CANTOPEN|PERM|PROTOCOL|NOMEM|CORRUPT|NOTADB)/;

export type WriteJob = Job<keyof Writes>;

/** Commits groups of jobs in order. While the file is locked, full or out of reach, they wait and are tried again. */
export class WriteQueue {
  /** Why the queue is held up. */
  trouble: string | null = null;
  private readonly groups: { jobs: WriteJob[]; resolve(results: Settled[]): void }[] = [];
  private retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly connect: () => Database,
    private readonly onFault?: (error: unknown) => void,
  ) {}

  get waiting(): WriteJob[] {
    return this.groups.flatMap(({ jobs }) => jobs);
  }

  commit(jobs: WriteJob[]): Promise<Settled[]> {
    return new Promise((resolve) => {
      this.groups.push({ jobs, resolve });
      if (!this.retry) this.drain();
    });
  }

  drain(): void {
    clearTimeout(this.retry);
    this.retry = undefined;
    try {
      const db = this.connect();
      for (let group = this.groups[0]; group; group = this.groups[0]) {
        const { jobs, resolve } = group;
        resolve(db.transaction(() => jobs.map((job) => attempt(db, job))).immediate());
        this.groups.shift();
      }
      this.trouble = null;
    } catch (error) {
      this.trouble = messageOf(error);
      this.onFault?.(error);
      this.retry = setTimeout(() => this.drain(), RETRY_MS).unref();
    }
  }
}

/** A job that is itself at fault fails alone, so that it cannot hold up the rest for good. */
function attempt(db: Database, job: WriteJob): Settled {
  try {
    return { value: runJob(WRITES, db, job) };
  } catch (error) {
    if (STORAGE_FAULT.test(sqliteCode(error))) throw error;
    return failed(error);
  }
}
