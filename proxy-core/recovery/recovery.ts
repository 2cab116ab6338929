import type { Backup, BackupReason, BackupsView, DatabaseName } from '../contract/backups';
import type { BackupFolder } from '../storage/backup-folder';
import type { DatabaseFormat } from '../storage/own-database';
import { Thread } from '../storage/thread';
import type { BackupWorker } from './worker';
import workerPath from './worker?modulePath';

const LOOK_EVERY_MS = 60_000;
const TRY_AGAIN_MS = 3_600_000;
const WEEK_MS = 7 * 86_400_000;

/** A database that is in use, and the ways of whoever has it open to exchange the file. */
export interface KeptDatabase {
  name: DatabaseName;
  format: DatabaseFormat;
  folder: BackupFolder;
  setAside(finding: string): unknown;
  swapInDraft(): unknown;
}

/** Backups and restores, one at a time and on a thread of their own. */
export class Recovery {
  private readonly timer = setInterval(() => this.backUpWhatIsDue(), LOOK_EVERY_MS).unref();
  private readonly problems = new Map<DatabaseName, string>();
  private readonly triedAt = new Map<DatabaseName, number>();
  private turn: Promise<unknown> = Promise.resolve();
  private thread: Thread<BackupWorker> | undefined;
  private closed = false;

  constructor(
    readonly databases: KeptDatabase[],
    private readonly onChange: () => void,
  ) {}

  view(): BackupsView {
    const data = this.databases.map(({ name, folder }) => ({
      database: name,
      folder: folder.path,
      backups: folder.backups(),
      damage: folder.damage(),
      problem: this.problems.get(name) ?? null,
    }));
    return { data };
  }

  /** Never rejects: a failure shows as the database's `problem`. */
  async backUp(database: KeptDatabase, reason: BackupReason): Promise<void> {
    const { name, folder, format } = database;
    try {
      await this.inTurn(async (thread) => {
        const damageBefore = folder.damage()?.path;
        const finding = await thread.call('backUp', folder.database, format, reason);
        if (!finding) return;
        // Whoever uses the file may have met the same damage meanwhile, and started a sound one.
        if (folder.damage()?.path === damageBefore) await database.setAside(finding);
        throw new Error(`The database was damaged (${finding}), and has been set aside.`);
      });
      this.problems.delete(name);
    } catch (error) {
      if (this.closed) return;
      this.problems.set(name, (error as Error).message);
      if (reason === 'weekly') console.error(`No backup of ${folder.database} was made. ${this.problems.get(name)}`);
    }
    this.onChange();
  }

  async restore(database: KeptDatabase, backupName: string): Promise<void> {
    const { name, folder, format } = database;
    await this.inTurn(async (thread) => {
      try {
        await thread.call('draftFrom', folder.database, format, backupName);
        await database.swapInDraft();
      } finally {
        folder.dropDraft();
      }
    });
    this.problems.delete(name);
    this.onChange();
  }

  dismissDamage({ folder }: KeptDatabase): void {
    folder.dismissDamage();
    this.onChange();
  }

  /** Gives up a copy that is under way. */
  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    await this.thread?.stop();
    await this.turn;
  }

  private backUpWhatIsDue(): void {
    for (const database of this.databases) {
      const triedAt = this.triedAt.get(database.name);
      if (triedAt !== undefined && performance.now() - triedAt < TRY_AGAIN_MS) continue;
      this.triedAt.set(database.name, performance.now());
      // A backup that a wrong clock dated far ahead must not put off all others until then.
      const isRecent = ({ reason, ts_ms }: Backup) => reason === 'weekly' && Math.abs(Date.now() - ts_ms) < WEEK_MS;
      if (!database.folder.backups().some(isRecent)) void this.backUp(database, 'weekly');
    }
  }

  private inTurn(work: (thread: Thread<BackupWorker>) => Promise<void>): Promise<void> {
    const done = this.turn.then(async () => {
      if (this.closed) throw new Error('Tandem Dash is shutting down.');
      const thread = new Thread<BackupWorker>(workerPath, null);
      this.thread = thread;
      await work(thread).finally(() => thread.stop());
    });
    this.turn = done.catch(() => {});
    return done;
  }
}
