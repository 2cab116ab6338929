import { statfsSync, statSync } from 'node:fs';
import type { BackupFolder } from './backup-folder';
import { openSqlite } from './sqlite';

const PAGES_PER_STEP = 256;
/** Left free, so that a backup is never what fills the disk. */
const SPARE_BYTES = 32 * 1024 * 1024;

/** Copies one moment of a database, which may be in use, to the folder's draft. `onStep` gives up by throwing. */
export async function copyToDraft(path: string, folder: BackupFolder, onStep: () => void): Promise<void> {
  const draft = folder.startDraft();
  const { bavail, bsize } = statfsSync(draft);
  if (bavail * bsize < statSync(path).size + SPARE_BYTES)
    throw new Error(`There is too little room in ${folder.path}.`);

  const source = openSqlite(path, { readonly: true });
  try {
    // Without a snapshot, each commit to the original would start the copy over.
    source.exec('BEGIN; SELECT count(*) FROM sqlite_schema');
    await source.backup(draft, {
      progress() {
        onStep();
        return PAGES_PER_STEP;
      },
    });
  } finally {
    source.close();
  }
}
