import type { ModelSettings } from '../../proxy-core/contract/config';
import type { BackendView } from '../../proxy-core/contract/config-api';
import { api } from './client';
import { latestVersion, modelPath } from './config';

export interface ModelChange {
  backend: BackendView;
  model: { id: string };
  fields: Partial<ModelSettings>;
}

/** Saves changes one after another, each on the version that the one before it left on its backend. */
export async function changeModels(changes: ModelChange[]): Promise<void> {
  const versions = new Map<string, number>();
  for (const { backend, model, fields } of changes) {
    const base_version = versions.get(backend.id) ?? latestVersion(backend);
    const saved = await api.put<BackendView>(modelPath(backend.id, model.id), { ...fields, base_version });
    versions.set(backend.id, saved.version);
  }
}
