import type { BackendFields } from './config';
import type { Endpoint, KindInfo } from './kind';

export const TRANSLATABLE_ENDPOINTS = ['messages', 'responses'] as const;
export type TranslatableEndpoint = (typeof TRANSLATABLE_ENDPOINTS)[number];

/** The routes whose requests reach this backend as chat completions. */
export function translatedEndpoints(
  kind: Pick<KindInfo, 'cloud' | 'endpoints' | 'doubtful_endpoints'>,
  backend: Pick<BackendFields, 'protocols' | 'harness'>,
): Endpoint[] {
  return TRANSLATABLE_ENDPOINTS.filter((endpoint) => {
    if (backend.protocols !== 'auto') return backend.protocols === 'translate';
    if (!kind.endpoints.includes(endpoint)) return true;
    // Leaving a cloud's own protocol would lose its caching and signed reasoning.
    return !kind.cloud && (backend.harness !== 'off' || kind.doubtful_endpoints.includes(endpoint));
  });
}
