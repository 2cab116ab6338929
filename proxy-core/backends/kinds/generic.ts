import { type Kind, LOCAL_ENGINE, PLAIN_DIALECT } from './kind';
import { PLAIN_QUESTIONS } from './questions';

export const generic: Kind = {
  ...LOCAL_ENGINE,
  id: 'generic',
  label: 'OpenAI-compatible',
  // Nothing is known of such a server beyond chat.
  doubtfulRoutes: ['responses', 'messages', 'count_tokens'],
  dialect: { ...PLAIN_DIALECT, takesEffortLevel: true },
  questions: { ...PLAIN_QUESTIONS, logprobs: true, evictable: 8000 },
};
