import { type Kind, LOCAL_ENGINE, OPENAI_ROUTES } from './kind';
import { CHOICE_QUESTIONS } from './questions';

export const tandemllm: Kind = {
  ...LOCAL_ENGINE,
  id: 'tandemllm',
  label: 'TandemLLM',
  routes: OPENAI_ROUTES,
  needsUsageFlag: false,
  hasOwnConductor: true,
  figures: { liveBoard: 'dashboard/parallel' },
  questions: CHOICE_QUESTIONS,
};
