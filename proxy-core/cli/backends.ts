import type { BackendFields } from '../contract/config';
import type { BackendView, KeyHints } from '../contract/config-api';
import { ownerApi } from './api';
import type { CliFlags } from './start-options';
import { table } from './table';

/** Health is known only while the proxy runs. */
type ListedBackend = BackendFields & KeyHints & Partial<Pick<BackendView, 'health'>>;

export async function listBackends(flags: CliFlags & { json?: boolean }): Promise<void> {
  const backends = await readBackends(flags);
  if (flags.json) return console.log(JSON.stringify(backends, null, 2));
  if (backends.length === 0) return console.log('No backends yet. Add one in the dashboard, or with TANDEM_BACKENDS.');
  console.log(table([['ID', 'KIND', 'URL', 'STATE', 'KEY'], ...backends.map(backendRow)]));
}

async function readBackends(flags: CliFlags): Promise<ListedBackend[]> {
  const owner = await ownerApi(flags);
  if (owner) return (await owner.call<{ data: BackendView[] }>('GET', '/v1/config/backends')).data;
  const { storedBackends, withTrialStore } = await import('./trial-store');
  return withTrialStore(flags, storedBackends);
}

export function backendRow(backend: ListedBackend): string[] {
  const state = backend.enabled ? (backend.health?.state ?? 'on') : 'off';
  const key = `key …${backend.last4 ?? ''} (${backend.key_locked ? 'locked' : backend.source})`;
  return [backend.id, backend.kind, backend.url, state, backend.key_set ? key : 'no key'];
}
