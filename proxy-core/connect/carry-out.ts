import { sha256 } from '../base/sha256';
import type { ConnectChange, FileChange } from '../contract/connect';
import { leavingAlone } from './config-file';
import { StalePreviewError } from './connect-error';
import { maskedDiff } from './masked-diff';
import type { FilePlan } from './plan';
import { backUp } from './receipt';

const changesFile = ({ file, text, mode }: FilePlan): boolean => text !== file.text || mode !== file.mode;

/** Throws when the files are no longer those that had the fingerprint `shown`. */
export function preview(plans: FilePlan[], notes: string[], shown: string | undefined): ConnectChange {
  const seen = JSON.stringify(plans.map(({ file }) => [file.path, file.text]));
  const fingerprint = sha256(seen);
  if (shown !== undefined && shown !== fingerprint) {
    throw new StalePreviewError(
      'A file has changed since this change was shown. Nothing was written; review it again.',
    );
  }
  const files = plans.filter(changesFile).map(describe);
  return { files, notes: [...notes, ...plans.flatMap((plan) => plan.notes)], fingerprint };
}

function describe({ file, text }: FilePlan): FileChange {
  const action = file.text === null ? 'create' : text === null ? 'delete' : 'edit';
  return { path: file.path, action, diff: maskedDiff(file.text ?? '', text ?? ''), backup: null };
}

export async function writeFiles(folder: string, plans: FilePlan[]): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const plan of plans.filter(changesFile)) {
    await leavingAlone(plan.file.path, async () => {
      const backup = await backUp(folder, plan.file);
      await plan.file.write(plan.text, plan.mode);
      changes.push({ ...describe(plan), backup });
    });
  }
  return changes;
}
