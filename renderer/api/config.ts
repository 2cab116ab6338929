import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { latestConfig } from './queries';

export const backendPath = (id: string): string => `/v1/config/backends/${id}`;
export const modelPath = (backend: string, model: string): string =>
  `${backendPath(backend)}/models/${encodeURIComponent(model)}`;
export const userPath = (id: string): string => `/v1/config/users/${encodeURIComponent(id)}`;

export const latestVersion = (backend: BackendView): number =>
  (latestConfig()?.backends.find(({ id }) => id === backend.id) ?? backend).version;

export function kindIn({ kinds }: ConfigView, id: string): KindInfo {
  const kind = kinds.find((candidate) => candidate.id === id);
  if (!kind) throw new Error(`Unknown backend kind "${id}".`);
  return kind;
}

/** The model ids that clients can ask for, pools included. */
export function listedModels(backends: BackendView[]): string[] {
  const offered = backends.flatMap(({ enabled, model_rows }) =>
    enabled ? model_rows.filter((model) => model.enabled) : [],
  );
  return offered.flatMap(({ pool, listed_as }) => [pool, listed_as].filter((id) => id !== null));
}
