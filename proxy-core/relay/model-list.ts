import { nameOf } from '../contract/format';
import { resolveFeatures } from '../contract/switches';
import type { ListedModel } from './routing-table';

/** Carries the fields of both OpenAI's and Anthropic's model objects. */
export function modelEntry({ id, target, contextLength }: ListedModel): object {
  const { backend, kind, model, settings } = target;
  return {
    id,
    object: 'model',
    created: 0,
    owned_by: backend.id,
    type: 'model',
    display_name: id,
    created_at: '1970-01-01T00:00:00Z',
    max_input_tokens: contextLength,
    tandem: {
      backend: backend.id,
      kind: kind.id,
      label: nameOf(backend),
      cloud: kind.cloud,
      upstream_id: model,
      context_length: contextLength,
      features: resolveFeatures(backend.harness, kind.cloud, settings?.features),
    },
  };
}

// The router's listing lasts until the configuration or a backend's list changes, and clients keep asking for it.
const written = new WeakMap<readonly ListedModel[], Buffer>();

export function modelList(models: readonly ListedModel[]): Buffer {
  const ends = { first_id: models[0]?.id ?? null, last_id: models.at(-1)?.id ?? null };
  const bytes =
    written.get(models) ??
    Buffer.from(JSON.stringify({ object: 'list', data: models.map(modelEntry), has_more: false, ...ends }));
  written.set(models, bytes);
  return bytes;
}
