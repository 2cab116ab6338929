import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { BACKUP_REASONS, type Backup, type BackupReason, type Damage } from '../contract/backups';
import { assertWhole, damageIn } from './damage';
import type { DatabaseFormat } from './own-database';
import { createPrivately, type Database, openSqlite, using } from './sqlite';

const KEPT_PER_REASON = 8;
/** The database comes last, so that a crash half-way never leaves its log to a new one. */
const PARTS = ['-journal', '-wal', '-shm', ''];
/** A damaged file has its finding beside it for as long as a backup is offered in its place. */
const FINDING = '.txt';
const NAMED = /^(.*)-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)-([a-z]+)(\.[^.]*)?$/;

/** One database's files in `dash-backup/`, which lies beside it. Files of other names are never touched. */
export class BackupFolder {
  readonly path: string;
  /** A copy in the making. It gets a backup's name only when it is whole. */
  readonly draft: string;
  private readonly original: { name: string; ext: string };

  constructor(readonly database: string) {
    const { base, name, ext } = parse(database);
    this.original = { name, ext };
    this.path = join(dirname(database), 'dash-backup');
    this.draft = join(this.path, `${base}.draft`);
  }

  /** Newest first. */
  backups(): Backup[] {
    return this.entries().flatMap(({ name, ts_ms, label }) => {
      const reason = BACKUP_REASONS.find((known) => known === label);
      const bytes = statSync(join(this.path, name), { throwIfNoEntry: false })?.size;
      return reason && bytes ? [{ name, ts_ms, reason, bytes }] : [];
    });
  }

  /** The latest damage that has not been dealt with. */
  damage(): Damage | null {
    const [latest] = this.openDamage();
    if (!latest) return null;
    const backups = this.backups();
    const offered = backups.find(({ ts_ms }) => ts_ms <= latest.ts_ms) ?? backups.at(-1) ?? null;
    return { path: latest.path, cause: readFileSync(latest.path + FINDING, 'utf8'), offered };
  }

  /** All that have not been dealt with. */
  damagedFiles(): string[] {
    return this.openDamage().map(({ path }) => path);
  }

  dismissDamage(): void {
    for (const path of this.damagedFiles()) rmSync(path + FINDING);
  }

  startDraft(): string {
    this.dropDraft();
    createPrivately(this.draft);
    return this.draft;
  }

  dropDraft(): void {
    remove(this.draft);
  }

  /** Checks the draft and makes it a backup. Only then does an older one go. */
  keepDraft(reason: BackupReason, format: DatabaseFormat): void {
    using(openSqlite(this.draft), (copy) => {
      assertWhole(copy);
      makeStandalone(copy, format);
    });
    const kept = this.newPath(reason);
    renameSync(this.draft, kept);
    this.prune(reason, kept);
  }

  /** Moves the closed database here, where it stays for good. */
  setAside(finding: string): void {
    const path = this.newPath('damaged');
    move(this.database, path);
    writeFileSync(path + FINDING, finding, { mode: 0o600 });
  }

  /** Gives `open` a second try without the database, if the first finds it damaged. */
  async openAnewIfDamaged<Opened>(open: () => Opened | Promise<Opened>): Promise<Opened> {
    try {
      return await open();
    } catch (error) {
      const finding = damageIn(error);
      if (!finding) throw error;
      this.setAside(finding);
      return open();
    }
  }

  /** Puts the draft in the closed database's place and gives the path of what was there. If `open` throws, that comes back. */
  swapInDraft(open: () => void): string {
    const replaced = this.newPath('replaced');
    move(this.database, replaced);
    try {
      move(this.draft, this.database);
      open();
    } catch (error) {
      move(this.database, this.draft);
      move(replaced, this.database);
      throw error;
    }
    this.prune('replaced', replaced);
    this.dismissDamage();
    return replaced;
  }

  /** The latest stays whatever its date, since the clock may have gone back. */
  private prune(reason: BackupReason, latest: string): void {
    const paths = this.backups().flatMap((backup) => (backup.reason === reason ? [join(this.path, backup.name)] : []));
    for (const path of paths.filter((other) => other !== latest).slice(KEPT_PER_REASON - 1)) remove(path);
  }

  private openDamage(): { path: string; ts_ms: number }[] {
    return this.entries()
      .map(({ name, ts_ms }) => ({ path: join(this.path, name), ts_ms }))
      .filter(({ path }) => existsSync(path + FINDING));
  }

  private entries(): { name: string; ts_ms: number; label: string }[] {
    return namesIn(this.path)
      .flatMap((name) => {
        const [, stem, hour, minute, second, label = '', ext = ''] = NAMED.exec(name) ?? [];
        const isOurs = stem === this.original.name && ext === this.original.ext;
        return isOurs ? [{ name, ts_ms: Date.parse(`${hour}:${minute}:${second}`), label }] : [];
      })
      .sort((a, b) => b.ts_ms - a.ts_ms);
  }

  private newPath(label: BackupReason | 'damaged'): string {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const { name, ext } = this.original;
    for (let ms = Date.now(); ; ms++) {
      const path = join(this.path, `${name}-${new Date(ms).toISOString().replaceAll(':', '-')}-${label}${ext}`);
      if (!existsSync(path)) return path;
    }
  }
}

/** Makes a copy one file, without what backups leave out. */
export function makeStandalone(copy: Database, { leaveOut = '' }: DatabaseFormat): void {
  copy.exec(`PRAGMA journal_mode = DELETE; PRAGMA secure_delete = ON; ${leaveOut}`);
}

/** A folder that cannot be read shows as the failure of the next backup. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function move(from: string, to: string): void {
  for (const part of PARTS) if (existsSync(from + part)) renameSync(from + part, to + part);
}

function remove(database: string): void {
  for (const part of PARTS) if (existsSync(database + part)) rmSync(database + part);
}
