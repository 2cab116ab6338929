import { CLOUD_API, type Kind, MESSAGES_ROUTES, PLAIN_DIALECT } from './kind';
import { PLAIN_QUESTIONS } from './questions';

export const anthropic: Kind = {
  ...CLOUD_API,
  id: 'anthropic',
  label: 'Anthropic',
  defaultUrl: 'https://api.anthropic.com/v1',
  routes: { chat: 'chat/completions', ...MESSAGES_ROUTES },
  modelsRoute: 'models?limit=1000',
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
  questions: { ...PLAIN_QUESTIONS, greedy: false },
  bearerOnChat: true,
  dialect: { ...PLAIN_DIALECT, reasoningFields: [], effortFields: () => ({}), refusedFields: () => ['top_k'] },
};
