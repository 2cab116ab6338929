import { randomBytes } from 'node:crypto';
import { sha256 } from '../base/sha256';
import { userFieldsSchema } from '../contract/config';
import { lockedBy, notFound } from './errors';
import type { Stored } from './records';
import type { ConfigStore, Editor } from './store';

/** The key is returned here once; only its hash is kept. */
export function createUser(store: ConfigStore, { actor }: Editor, input: object): { id: string; key: string } {
  const fields = userFieldsSchema.parse(input);
  const id = randomBytes(6).toString('hex');
  // Hex, so that a double click selects all that follows the prefix.
  const key = `tdm-${randomBytes(24).toString('hex')}`;
  store.change({ actor }, ['user', id], (draft) => {
    draft.user.set(id, { ...fields, key_sha256: sha256(key), last4: key.slice(-4), created_ms: Date.now() });
  });
  return { id, key };
}

export function updateUser(store: ConfigStore, editor: Editor, id: string, changes: object): void {
  const { key_sha256, last4, created_ms, ...current } = storedUser(store, id);
  const fields = userFieldsSchema.parse({ ...current, ...changes });
  store.change(editor, ['user', id], (draft) => draft.user.set(id, { ...fields, key_sha256, last4, created_ms }));
}

export function deleteUser(store: ConfigStore, editor: Editor, id: string): void {
  storedUser(store, id);
  store.change(editor, ['user', id], (draft) => draft.user.delete(id));
}

function storedUser(store: ConfigStore, id: string): Stored<'user'> {
  const user = store.records.user.get(id);
  if (user) return user;
  if (store.snapshot.users.some((candidate) => candidate.id === id)) throw lockedBy('TANDEM_API_KEYS');
  return notFound(`user "${id}"`);
}
