import { z } from 'zod';
import { sameUrl } from '../base/same-url';
import { createBackend, updateBackend } from './backend-edits';
import { ConfigError, notFound } from './errors';
import type { ConfigStore, Editor } from './store';

export const engineSchema = z.strictObject({
  id: z.string().optional(),
  kind: z.string(),
  url: z.url(),
  label: z.string().optional(),
});
export type LaunchedEngine = z.infer<typeof engineSchema>;

export const processSchema = z.strictObject({ pid: z.int().positive() });

/** Adds the backend of an engine that is about to start, or brings it up to date. Returns its id. */
export async function registerEngine(store: ConfigStore, editor: Editor, input: object): Promise<string> {
  const { id: wanted, ...fields } = engineSchema.parse(input);
  const { backends } = store.snapshot;
  // A second backend for one engine would make each of its model ids ambiguous.
  const twin = backends.find(({ kind, url }) => kind === fields.kind && sameUrl(url, fields.url));
  const id = wanted ?? twin?.id ?? `${fields.kind}${new URL(fields.url).port}`;
  const known = backends.find((backend) => backend.id === id);
  if (!known) return createBackend(store, editor, { id, ...fields, host: 'same' });
  if (known.kind !== fields.kind) {
    throw new ConfigError(`"${id}" is a backend of the kind ${known.kind}. Choose another id.`, { field: 'id' });
  }
  const moved = !sameUrl(known.url, fields.url);
  await updateBackend(store, editor, id, moved ? { ...fields, host: 'same' } : { ...fields, url: known.url });
  return id;
}

export function recordLaunch(store: ConfigStore, editor: Editor, id: string, input: object): void {
  const { pid } = processSchema.parse(input);
  if (!store.records.backend.has(id)) notFound(`backend "${id}"`);
  store.change(editor, ['launch', id], (draft) => draft.launch.set(id, { pid, started_ms: Date.now() }));
}
