import type { LoadedModel } from '../../contract/figures';
import { asArray, asCount, asObject, asString, type JsonObject } from '../../protocols/json';
import { type Kind, LOCAL_ENGINE, OPENAI_ROUTES, PLAIN_DIALECT } from './kind';
import { SCHEMA_QUESTIONS } from './questions';

function readLoaded(page: JsonObject): LoadedModel[] | null {
  if (!('models' in page)) return null;
  return asArray(page.models)
    .map(asObject)
    .map((model) => ({
      id: asString(model.model ?? model.name),
      context_length: asCount(model.context_length) || null,
      max_context_length: null,
      size_bytes: asCount(model.size),
      vram_bytes: asCount(model.size_vram),
    }));
}

export const ollama: Kind = {
  ...LOCAL_ENGINE,
  id: 'ollama',
  label: 'Ollama',
  usualPort: 11_434,
  routes: { ...OPENAI_ROUTES, messages: 'messages' },
  dialect: {
    ...PLAIN_DIALECT,
    ignoresToolChoice: true,
    reasoningFields: ['reasoning'],
    // Any level but `none` is a 400 on a model that cannot think.
    effortFields: ({ effort }) => (effort === 'off' ? { reasoning_effort: 'none' } : {}),
  },
  figures: {
    version: { route: '../api/version', field: 'version' },
    loadedModels: { route: '../api/ps', read: readLoaded },
    truncatesPrompts: true,
    howToRaiseContext: 'Start Ollama with a larger `OLLAMA_CONTEXT_LENGTH`.',
  },
  questions: { ...SCHEMA_QUESTIONS, evictable: 0 },
};
