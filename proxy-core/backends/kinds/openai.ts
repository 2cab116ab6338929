import type { ChatDialect } from '../../protocols/translation';
import { CLOUD_API, type Kind, PLAIN_DIALECT } from './kind';
import { SCHEMA_QUESTIONS } from './questions';

const O_SERIES = /^o\d/;

/** `gpt-5.4-mini` is 504; zero for ids that are not `gpt-` and a number. */
function generation(model: string): number {
  const [, major = 0, minor = 0] = /^gpt-(\d+)(?:\.(\d+))?/.exec(model) ?? [];
  return Number(major) * 100 + Number(minor);
}

const reasons = (model: string): boolean =>
  O_SERIES.test(model) || (generation(model) >= 500 && !model.includes('-chat'));

// On the chat route, tools rule out an effort from 5.4 on, and need an explicit `none` from 5.6 on.
const fieldsForTools = (model: string) =>
  reasons(model) && generation(model) >= 506 ? { reasoning_effort: 'none' } : {};

const effortFields: ChatDialect['effortFields'] = ({ effort, model, hasTools }) => {
  if (!reasons(model)) return {};
  const version = generation(model);
  if (hasTools && version >= 504) return fieldsForTools(model);
  if (effort !== 'off') return { reasoning_effort: effort === 'xhigh' ? 'high' : effort };
  if (version > 500) return { reasoning_effort: 'none' };
  return { reasoning_effort: version === 500 ? 'minimal' : 'low' };
};

export const openai: Kind = {
  ...CLOUD_API,
  id: 'openai',
  label: 'OpenAI',
  defaultUrl: 'https://api.openai.com/v1',
  forwardedHeaders: ['openai-beta'],
  dialect: {
    ...PLAIN_DIALECT,
    maxTokensField: 'max_completion_tokens',
    reasoningFields: [],
    effortFields,
    fieldsForTools,
    readsFiles: true,
    maxCallIdLength: 40,
    refusedFields: (model) => (reasons(model) ? ['top_k', 'temperature', 'top_p', 'stop', 'logprobs'] : ['top_k']),
  },
  questions: SCHEMA_QUESTIONS,
};
