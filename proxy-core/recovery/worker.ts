import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import type { BackupReason } from '../contract/backups';
import { BackupFolder } from '../storage/backup-folder';
import { copyToDraft } from '../storage/copy';
import { assertWhole, damageIn } from '../storage/damage';
import { type DatabaseFormat, migrate } from '../storage/own-database';
import { type Database, openSqlite, using } from '../storage/sqlite';
import { giveWayToRelay, serve } from '../storage/thread';

export type BackupWorker = typeof api;

let stopping = false;

function giveUpIfStopping(): void {
  if (stopping) throw new Error('Tandem Dash is shutting down.');
}

const api = {
  /** Resolves with the damage that the original turned out to have, if any; no backup is then kept. */
  async backUp(path: string, format: DatabaseFormat, reason: BackupReason): Promise<string | null> {
    const folder = new BackupFolder(path);
    const firstRow = (db: Database) => db.prepare(`SELECT 1 FROM ${format.mainTable}`).get();
    try {
      if (reason === 'weekly' && !using(openSqlite(path, { readonly: true }), firstRow)) return null;
      await copyToDraft(path, folder, giveUpIfStopping);
      folder.keepDraft(reason, format);
      return null;
    } catch (error) {
      const finding = damageIn(error);
      if (finding) return finding;
      throw error;
    } finally {
      folder.dropDraft();
    }
  },

  /** Makes the draft a checked copy of a backup, in today's format. */
  async draftFrom(path: string, format: DatabaseFormat, name: string): Promise<void> {
    const folder = new BackupFolder(path);
    try {
      await copyToDraft(join(folder.path, name), folder, giveUpIfStopping);
      using(openSqlite(folder.draft), (draft) => {
        assertWhole(draft);
        migrate(draft, format);
      });
    } catch (error) {
      const finding = damageIn(error);
      if (finding) throw new Error(`${name} is damaged (${finding}). Choose another backup.`);
      throw new Error((error as Error).message.replace(folder.draft, name));
    }
  },
};

giveWayToRelay();
if (parentPort) {
  serve(parentPort, api, () => {
    stopping = true;
  });
}
