import { type Kind, LOCAL_ENGINE } from './kind';

export const generic: Kind = {
  ...LOCAL_ENGINE,
  id: 'generic',
  label: 'OpenAI-compatible',
  // Nothing is known of such a server beyond chat.
  doubtfulRoutes: ['responses', 'messages', 'count_tokens'],
};
