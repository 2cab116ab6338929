import { closest } from 'fastest-levenshtein';
import { type BackendFields, backendFieldsSchema } from '../contract/config';
import type { KindInfo } from '../contract/kind';
import { ConfigError } from './errors';
import { baseUrl, NO_LIMIT } from './pasted';

export function findKind(id: string, kinds: KindInfo[]): KindInfo {
  const kind = kinds.find((candidate) => candidate.id === id);
  if (kind) return kind;
  const ids = kinds.map((candidate) => candidate.id);
  const message = `Unknown kind. Did you mean ${closest(id.toLowerCase(), ids)}? The kinds are ${ids.join(', ')}.`;
  throw new ConfigError(message, { field: 'kind' });
}

/** Checks a new backend, or `changes` laid over a stored one. Merging first keeps defaults off the absent fields. */
export function mergeBackend(current: BackendFields | undefined, changes: object, kinds: KindInfo[]): BackendFields {
  const { key: _, ...merged } = { url: '', key: null, ...current, ...changes };
  const uncapped = typeof merged.max_inflight === 'string' && NO_LIMIT.test(merged.max_inflight);
  const fields = backendFieldsSchema.parse(uncapped ? { ...merged, max_inflight: null } : merged);
  const kind = findKind(fields.kind, kinds);
  if (fields.host === 'exporter' && !fields.host_url && !fields.host_dcgm_url) {
    throw new ConfigError("Give the exporter's URL, such as http://gpu-box:9100.", { field: 'host_url' });
  }
  // A URL that was only the old kind's default does not follow the backend to another kind.
  const hadDefaultUrl = current && current.url === findKind(current.kind, kinds).default_url;
  return { ...fields, url: baseUrl(hadDefaultUrl && !('url' in changes) ? '' : fields.url, kind) };
}
