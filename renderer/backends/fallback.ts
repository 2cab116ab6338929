import type { BackendView } from '../../proxy-core/contract/config-api';

/** Everything that a fallback list may name. */
export function fallbackChoices(backends: BackendView[]): string[] {
  const models = backends.flatMap(({ id, model_rows }) => model_rows.map((model) => `${id}/${model.id}`));
  return [...backends.map(({ id }) => id), ...models];
}
