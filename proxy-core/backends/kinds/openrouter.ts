import { CLOUD_API, type Kind, OPENAI_ROUTES, PLAIN_DIALECT } from './kind';
import { SCHEMA_QUESTIONS } from './questions';

export const openrouter: Kind = {
  ...CLOUD_API,
  id: 'openrouter',
  label: 'OpenRouter',
  defaultUrl: 'https://openrouter.ai/api/v1',
  routes: { ...OPENAI_ROUTES, messages: 'messages' },
  keyCheckRoute: 'key',
  dialect: {
    ...PLAIN_DIALECT,
    reasoningFields: ['reasoning'],
    readsFiles: true,
    maxCallIdLength: 40,
    effortFields: ({ effort }) => ({ reasoning: { effort: effort === 'off' ? 'none' : effort } }),
  },
  questions: SCHEMA_QUESTIONS,
};
