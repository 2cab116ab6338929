export type DatabaseName = 'config' | 'ledger';

/** Why a backup exists. `replaced` is what was there before a restore. */
export const BACKUP_REASONS = ['weekly', 'manual', 'upgrade', 'replaced'] as const;
export type BackupReason = (typeof BACKUP_REASONS)[number];

export interface Backup {
  /** The file's name, by which it is restored. */
  name: string;
  ts_ms: number;
  reason: BackupReason;
  bytes: number;
}

/** A database that was set aside, until a backup is restored or the user declines one. */
export interface Damage {
  /** Where the damaged file is now. */
  path: string;
  cause: string;
  /** The newest backup from before it. */
  offered: Backup | null;
}

export interface DatabaseBackups {
  database: DatabaseName;
  folder: string;
  /** Newest first. */
  backups: Backup[];
  damage: Damage | null;
  /** Why the latest backup failed. */
  problem: string | null;
}

/** The answer of every route under `/v1/backups`. A ledger that is switched off is left out. */
export interface BackupsView {
  data: DatabaseBackups[];
}

export const DATABASE_LABELS: Record<DatabaseName, string> = { config: 'configuration', ledger: 'ledger' };

export const RESTORE_EFFECTS: Record<DatabaseName, string> = {
  config: 'Backends, users and settings go back to that moment, so a key that was revoked since works again.',
  ledger: 'Requests recorded since are carried over, as far as they can be read.',
};
