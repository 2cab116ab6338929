import { type Kind, LOCAL_ENGINE, OPENAI_ROUTES, PLAIN_DIALECT } from './kind';

export const ollama: Kind = {
  ...LOCAL_ENGINE,
  id: 'ollama',
  label: 'Ollama',
  usualPort: 11_434,
  routes: { ...OPENAI_ROUTES, messages: 'messages' },
  dialect: {
    ...PLAIN_DIALECT,
    reasoningFields: ['reasoning'],
    // Any level but `none` is a 400 on a model that cannot think.
    effortFields: ({ effort }) => (effort === 'off' ? { reasoning_effort: 'none' } : {}),
  },
};
