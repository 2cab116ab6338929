import { z } from 'zod';
import { describePath, isTable, type Path, sameValue, valueAt, withValue } from './document';

/** An undefined value leaves the key as the user has it. */
export type Setting = [path: Path, value: z.core.util.JSONType | undefined];

export const pathSchema = z.array(z.union([z.string(), z.record(z.string(), z.string())])).readonly();

/** One key that we wrote, with what it takes to put it back. */
export const editSchema = z.object({
  path: pathSchema,
  value: z.unknown(),
  previous: z.unknown().optional(),
  /** How many steps of the path were there before; we made the rest. */
  existing: z.int(),
});
export type Edit = z.infer<typeof editSchema>;

export function editsFor(document: unknown, settings: Setting[]): Edit[] {
  return settings
    .filter(([, value]) => value !== undefined)
    .map(([path, value]) => ({
      path,
      value,
      previous: valueAt(document, path),
      existing: path.filter((_, last) => valueAt(document, path.slice(0, last + 1)) !== undefined).length,
    }));
}

export function applyEdits(document: unknown, edits: Edit[]): unknown {
  return edits.reduce((changed, { path, value }) => withValue(changed, path, value), document);
}

export const stillStands = (document: unknown, { path, value }: Edit): boolean =>
  sameValue(valueAt(document, path), value);

/** Puts back each key that still has our value, and drops the tables that we made and that are now empty. */
export function revertEdits(document: unknown, edits: Edit[]): unknown {
  let reverted = document;
  for (const edit of edits) {
    if (stillStands(reverted, edit)) reverted = withValue(reverted, edit.path, edit.previous);
    for (let length = edit.path.length - 1; length > edit.existing; length--) {
      const parent = edit.path.slice(0, length);
      if (isEmpty(valueAt(reverted, parent), parent)) reverted = withValue(reverted, parent, undefined);
    }
  }
  return reverted;
}

/** An entry of a list is empty when only the fields that pick it are left. */
function isEmpty(value: unknown, path: Path): boolean {
  const step = path.at(-1);
  if (typeof step === 'object') return sameValue(value, step);
  return (isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0;
}

/**
 * Like `revertEdits`, but a provider entry that we made and the user has changed or added to stays whole:
 * an agent refuses to start on half of one. `kept` names what stays.
 */
export function undoEdits(document: unknown, edits: Edit[], provider?: Path): { document: unknown; kept: string[] } {
  const inside = edits.filter(({ path }) => provider && sameValue(path.slice(0, provider.length), provider));
  const staysWhole = provider && valueAt(revertEdits(document, inside), provider) !== undefined;
  const undone = staysWhole ? edits.filter((edit) => !inside.includes(edit)) : edits;
  const changed = undone.filter((edit) => valueAt(document, edit.path) !== undefined && !stillStands(document, edit));
  const kept = [...(staysWhole ? [provider] : []), ...changed.map(({ path }) => path)];
  return { document: revertEdits(document, undone), kept: kept.map(describePath) };
}
