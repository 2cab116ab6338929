import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { type ConfigFile, ifMissing, OWNER_ONLY } from './config-file';
import { ConnectError } from './connect-error';
import { editSchema, pathSchema } from './edits';

const ownKeySchema = z.object({ id: z.string(), key: z.string() });
/** A user key that was made for one agent. */
export type OwnKey = z.infer<typeof ownKeySchema>;

const fileReceiptSchema = z.object({
  name: z.string().regex(/^\w[\w.]*$/),
  created: z.boolean(),
  provider: pathSchema.optional(),
  edits: z.array(editSchema),
});
export type FileReceipt = z.infer<typeof fileReceiptSchema>;

const receiptSchema = z.object({
  model: z.string(),
  origin: z.string(),
  context_length: z.int().nullable(),
  own_key: ownKeySchema.nullable(),
  files: z.array(fileReceiptSchema),
});
/** What a connect wrote. It lies beside the agent's files, so the window and the command undo each other's work. */
export type Receipt = z.infer<typeof receiptSchema>;

const keepsakes = (folder: string): string => join(folder, 'tandem-dash-backup');
const receiptPath = (folder: string): string => join(keepsakes(folder), 'receipt.json');

export async function readReceipt(folder: string): Promise<Receipt | undefined> {
  const path = receiptPath(folder);
  try {
    const text = await readFile(path, 'utf8').catch(ifMissing);
    return text === undefined ? undefined : receiptSchema.parse(JSON.parse(text));
  } catch {
    throw new ConnectError(`${path} cannot be read. Delete it to start afresh; the backups lie beside it.`);
  }
}

export async function writeReceipt(folder: string, receipt: Receipt): Promise<void> {
  await mkdir(keepsakes(folder), { recursive: true, mode: 0o700 });
  // Config folders often live in a dotfiles repository, and these files can hold keys.
  await writeFile(join(keepsakes(folder), '.gitignore'), '*\n');
  await writeFileAtomic(receiptPath(folder), JSON.stringify(receipt, null, 2), { mode: OWNER_ONLY });
}

export const removeReceipt = (folder: string): Promise<void> => rm(receiptPath(folder));

/** Returns the copy's path, or null when there is no file to copy. */
export async function backUp(folder: string, { path, text }: ConfigFile): Promise<string | null> {
  if (text === null) return null;
  const copy = join(keepsakes(folder), `${basename(path)}.${new Date().toISOString().replaceAll(':', '-')}.bak`);
  await writeFileAtomic(copy, text, { mode: OWNER_ONLY });
  return copy;
}
