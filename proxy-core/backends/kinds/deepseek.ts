import { CLOUD_API, type Kind, PLAIN_DIALECT } from './kind';

const LEVELS = { low: 'low', medium: 'high', high: 'high', xhigh: 'max' };

function isPeak(at: Date): boolean {
  const weekday = at.getUTCDay() >= 1 && at.getUTCDay() <= 5;
  const hour = at.getUTCHours();
  return weekday && ((hour >= 1 && hour < 4) || (hour >= 6 && hour < 10));
}

export const deepseek: Kind = {
  ...CLOUD_API,
  id: 'deepseek',
  label: 'DeepSeek',
  defaultUrl: 'https://api.deepseek.com/v1',
  routes: {
    chat: 'chat/completions',
    completions: '../beta/completions',
    responses: 'responses',
    messages: '../anthropic/v1/messages',
  },
  isOffPeak: (at) => !isPeak(at),
  dialect: {
    ...PLAIN_DIALECT,
    requiresReasoning: true,
    structuredOutput: 'json_object',
    forcedToolNeedsThinkingOff: true,
    effortFields: ({ effort }) =>
      effort === 'off' ? { thinking: { type: 'disabled' } } : { reasoning_effort: LEVELS[effort] },
    refusedFields: () => ['top_k'],
  },
};
