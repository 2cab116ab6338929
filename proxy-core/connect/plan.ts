import { join } from 'node:path';
import type { ClientFile, Connection } from './clients/client';
import { ConfigFile, leavingAlone } from './config-file';
import { sameValue, valueAt } from './document';
import { applyEdits, editsFor, revertEdits, undoEdits } from './edits';
import type { FileReceipt } from './receipt';

/** What is to become of one file. Planning writes nothing. */
export interface FilePlan {
  file: ConfigFile;
  /** Null deletes it. */
  text: string | null;
  mode: number;
  notes: string[];
  /** Absent when nothing of ours is left to undo. */
  receipt?: FileReceipt;
}

const OTHERS_MAY_READ = process.platform === 'win32' ? 0 : 0o077;

export async function planConnect(
  folder: string,
  { name, provider, settings }: ClientFile,
  connection: Connection,
  earlier: FileReceipt | undefined,
): Promise<FilePlan> {
  const file = await ConfigFile.read(join(folder, name));
  return leavingAlone(file.path, async () => {
    // However often the agent is connected, undo goes back to what the user had.
    const usersOwn = revertEdits(file.document, earlier?.edits ?? []);
    const edits = editsFor(usersOwn, settings(connection, usersOwn));
    const obsolete = earlier?.edits.filter((old) => !edits.some(({ path }) => sameValue(path, old.path))) ?? [];
    const text = await file.textFor(applyEdits(revertEdits(file.document, obsolete), edits));

    const holdsSecret = connection.keyIsSecret && edits.some(({ value }) => value === connection.key);
    const mode = holdsSecret ? file.mode & ~OTHERS_MAY_READ : file.mode;
    const notes = mode === file.mode ? [] : [`${name} gets a key, so it is made readable by its owner alone.`];

    const madeProvider = provider && valueAt(usersOwn, provider) === undefined ? provider : earlier?.provider;
    const created = file.text === null || earlier?.created === true;
    return { file, text, mode, notes, receipt: { name, created, provider: madeProvider, edits } };
  });
}

export async function planUndo(folder: string, { name, created, provider, edits }: FileReceipt): Promise<FilePlan> {
  const file = await ConfigFile.read(join(folder, name));
  return leavingAlone(file.path, async () => {
    const { document, kept } = undoEdits(file.document, edits, provider);
    const text = await file.textFor(document);
    const isSpent = created && !file.isLink && /^[\s{}]*$/.test(text ?? '');
    const notes = kept.map((key) => `${key} in ${name} has been changed since, and stays as it is.`);
    return { file, text: isSpent ? null : text, mode: file.mode, notes };
  });
}
