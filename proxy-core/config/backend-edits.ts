import { z } from 'zod';
import { modelSettingsSchema } from '../contract/config';
import { findKind, mergeBackend } from './backend-fields';
import { ConfigError, lockedBy, notFound } from './errors';
import { backendLocks } from './locks';
import { baseUrl, originOf, pastedKeySchema } from './pasted';
import type { Records, Stored } from './records';
import { checkFallbacks, removeBackend } from './references';
import { seal } from './sealed-key';
import { usableKey } from './snapshot';
import type { ConfigStore, Editor } from './store';

/** A key field left blank changes nothing; only null removes a key. */
const keyInputSchema = pastedKeySchema
  .transform((key) => key || undefined)
  .nullable()
  .optional();
const withKeySchema = z.looseObject({ key: keyInputSchema });
export const trialSchema = z.object({
  id: z.string().optional(),
  kind: z.string(),
  url: z.string().default(''),
  key: keyInputSchema,
});

/** Returns the new backend's id. */
export async function createBackend(store: ConfigStore, editor: Editor, input: object): Promise<string> {
  const { key, ...given } = withKeySchema.parse(input);
  const fields = mergeBackend(undefined, given, store.kinds);
  if (fields.id === 'engine') {
    throw new ConfigError('The id "engine" is reserved: in TandemLLM it names the built-in engine.', { field: 'id' });
  }
  const sealed = key ? seal(key, originOf(fields.url), await store.masterKey()) : null;
  store.change({ actor: editor.actor }, ['backend', fields.id], (draft) => {
    if (draft.backend.has(fields.id)) throw new ConfigError(`The id "${fields.id}" is taken.`, { field: 'id' });
    draft.backend.set(fields.id, { ...fields, key: sealed });
    checkFallbacks(draft, fields.fallback);
  });
  return fields.id;
}

export async function updateBackend(store: ConfigStore, editor: Editor, id: string, input: object): Promise<void> {
  const { key, ...changes } = withKeySchema.parse(input);
  storedBackend(store.records, id);
  const keyVariable = backendLocks(store.startup.environment, id).key;
  if (keyVariable && key !== undefined) throw lockedBy(keyVariable, 'key');
  const master = key ? await store.masterKey(id) : null;
  store.change(editor, ['backend', id], (draft) => {
    const current = storedBackend(draft, id);
    const fields = mergeBackend(current, changes, store.kinds);
    if (fields.id !== id) throw new ConfigError('An id cannot change: history is filed under it.', { field: 'id' });
    checkFallbacks(draft, fields.fallback);
    if (key === undefined && !keyVariable && usableKey(current)) assertSameOrigin(current.url, fields.url);
    const typed = key && master ? seal(key, originOf(fields.url), master) : null;
    draft.backend.set(id, { ...fields, key: key === undefined ? current.key : typed });
  });
}

export function deleteBackend(store: ConfigStore, editor: Editor, id: string): void {
  storedBackend(store.records, id);
  store.change(editor, ['backend', id], (draft) => removeBackend(draft, id));
}

/** Null `changes` puts the model back to its defaults. */
export function setModel(store: ConfigStore, editor: Editor, id: string, model: string, changes: object | null): void {
  storedBackend(store.records, id);
  const reference = `${id}/${model}`;
  store.change(editor, ['backend', id], (draft) => {
    if (!changes) return void draft.model.delete(reference);
    const settings = modelSettingsSchema.parse({ ...draft.model.get(reference), ...changes });
    checkFallbacks(draft, settings.fallback);
    for (const [other, { public_id }] of draft.model) {
      if (other === reference || !public_id || public_id !== settings.public_id) continue;
      throw new ConfigError(`"${public_id}" is already the public id of ${other}.`, { field: 'public_id' });
    }
    draft.model.set(reference, settings);
  });
}

/** What Test connection calls for a form that is not saved. With `id`, that backend's key is lent to its own origin. */
export function connectionToTry(store: ConfigStore, input: object): { kind: string; url: string; key: string | null } {
  const { id, kind, key, ...given } = trialSchema.parse(input);
  const url = baseUrl(given.url, findKind(kind, store.kinds));
  const saved = store.snapshot.backends.find((backend) => backend.id === id);
  if (key !== undefined || !saved) return { kind, url, key: key ?? null };
  if (saved.key_locked) throw new ConfigError('The stored key is locked. Type it to test.', { field: 'key' });
  if (saved.key) assertSameOrigin(saved.url, url);
  return { kind, url, key: saved.key };
}

function assertSameOrigin(savedUrl: string, url: string): void {
  if (originOf(savedUrl) === originOf(url)) return;
  const message = `The saved key goes only to ${originOf(savedUrl)}. Type the key again for the new address, or remove it.`;
  throw new ConfigError(message, { field: 'key' });
}

function storedBackend(records: Records, id: string): Stored<'backend'> {
  return records.backend.get(id) ?? notFound(`backend "${id}"`);
}
