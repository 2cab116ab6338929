import { publicBackend } from '../config/snapshot';
import type { ConfigStore } from '../config/store';
import type { BackendFields } from '../contract/config';
import type { BackendView, KeyHints } from '../contract/config-api';
import { withApi } from './owner-api';
import type { CliFlags } from './start-options';
import { table } from './table';
import { withTrialStore } from './trial-store';

/** Health is known only while the proxy runs. */
type ListedBackend = BackendFields & KeyHints & Partial<Pick<BackendView, 'health'>>;

export async function listBackends(flags: CliFlags & { json?: boolean }): Promise<void> {
  const backends = await withApi(
    flags,
    async (call) => ((await (await call('/v1/config/backends')).json()) as { data: ListedBackend[] }).data,
    () => withTrialStore(flags, storedBackends),
  );
  if (flags.json) return console.log(JSON.stringify(backends, null, 2));
  if (backends.length === 0) return console.log('No backends yet. Add one in the dashboard, or with TANDEM_BACKENDS.');
  console.log(table([['ID', 'KIND', 'URL', 'STATE', 'KEY'], ...backends.map(backendRow)]));
}

export function storedBackends({ snapshot, records, startup }: ConfigStore): ListedBackend[] {
  return snapshot.backends.map((backend) => publicBackend(backend, records, startup.environment));
}

export function backendRow(backend: ListedBackend): string[] {
  const state = backend.enabled ? (backend.health?.state ?? 'on') : 'off';
  const key = `key …${backend.last4 ?? ''} (${backend.key_locked ? 'locked' : backend.source})`;
  return [backend.id, backend.kind, backend.url, state, backend.key_set ? key : 'no key'];
}
