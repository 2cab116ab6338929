import { sha256 } from '../base/sha256';
import type { Backend, BackendFields, ConfigSnapshot, ModelSettings, User } from '../contract/config';
import type { KeyHints } from '../contract/config-api';
import type { Environment } from './environment';
import { originOf } from './pasted';
import { backendOf, type Records, rulesOf, type Stored, settingsOf } from './records';
import { hintsOf, type SealedKey, unseal } from './sealed-key';
import type { Startup } from './startup';

/** Lays what lives in memory alone over the records: opened keys, the environment's keys, and flags. */
export function buildSnapshot(version: number, records: Records, startup: Startup, master?: Buffer): ConfigSnapshot {
  const models = new Map([...records.backend.keys()].map((id) => [id, new Map<string, ModelSettings>()]));
  for (const [reference, settings] of records.model) {
    const id = backendOf(reference);
    models.get(id)?.set(reference.slice(id.length + 1), settings);
  }
  const backends = [...records.backend.values()].map((backend): Backend => {
    const sealed = usableKey(backend);
    const key = startup.environment.backends.get(backend.id)?.key || (sealed && master ? unseal(sealed, master) : null);
    return { ...backend, key, key_locked: !key && !!sealed, model_settings: models.get(backend.id) ?? new Map() };
  });
  const storedUsers = [...records.user].map(([id, user]) => ({ id, ...user }));
  return {
    version,
    backends,
    rules: rulesOf(records),
    users: [...environmentUsers(startup.environment), ...storedUsers],
    settings: { ...settingsOf(records), ...startup.settings },
    access: startup.access,
  };
}

/** A variable can move a backend to another origin. Its stored key then waits, unused, for the old one to return. */
export function usableKey({ key, url }: Stored<'backend'>): SealedKey | null {
  return key?.origin === originOf(url) ? key : null;
}

/** A backend as it may be shown: hints in place of its key. */
export function publicBackend(backend: Backend, records: Records, environment: Environment): BackendFields & KeyHints {
  const { key: _key, model_settings: _models, ...fields } = backend;
  return { ...fields, ...keyHints(backend, records, environment) };
}

function keyHints(backend: Backend, records: Records, environment: Environment): KeyHints {
  const stored = records.backend.get(backend.id);
  const fromVariable = environment.backends.get(backend.id)?.key;
  const hints = fromVariable ? hintsOf(fromVariable) : stored && usableKey(stored);
  if (!hints) return { key_set: false, last4: null, sha256_6: null, source: null, key_locked: false };
  const source = fromVariable ? 'environment' : 'stored';
  return { key_set: true, last4: hints.last4, sha256_6: hints.sha256_6, source, key_locked: backend.key_locked };
}

export function environmentUsers({ globals }: Environment): (User & { last4: string })[] {
  return (globals.api_keys ?? []).map(({ label, key }) => {
    const key_sha256 = sha256(key);
    const id = `env-${key_sha256.slice(0, 12)}`;
    return { id, label, enabled: true, models: null, budget: null, key_sha256, last4: key.slice(-4) };
  });
}
