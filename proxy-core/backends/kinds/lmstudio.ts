import type { LoadedModel } from '../../contract/figures';
import { asArray, asCount, asObject, asString, type JsonObject } from '../../protocols/json';
import { type Kind, LOCAL_ENGINE, OPENAI_ROUTES } from './kind';
import { SCHEMA_QUESTIONS } from './questions';

/** Versions before 0.4 lack the route, and answer it with 200 and an error. */
function readLoaded(page: JsonObject): LoadedModel[] | null {
  if (!('models' in page)) return null;
  return asArray(page.models)
    .map(asObject)
    .flatMap((model) =>
      asArray(model.loaded_instances)
        .map(asObject)
        .map((instance) => ({
          id: asString(instance.id),
          context_length: asCount(asObject(instance.config).context_length) || null,
          max_context_length: asCount(model.max_context_length),
          size_bytes: asCount(model.size_bytes),
          vram_bytes: null,
        })),
    );
}

export const lmstudio: Kind = {
  ...LOCAL_ENGINE,
  id: 'lmstudio',
  label: 'LM Studio',
  usualPort: 1234,
  routes: { ...OPENAI_ROUTES, messages: 'messages' },
  figures: {
    loadedModels: { route: '../api/v1/models', read: readLoaded },
    // Whether it cuts or refuses is a setting of each model.
    truncatesPrompts: true,
    howToRaiseContext: 'Load the model in LM Studio with a larger context length.',
  },
  questions: { ...SCHEMA_QUESTIONS, evictable: 0 },
};
