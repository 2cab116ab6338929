import { asArray, asString, type JsonObject } from '../json';
import type { OutputFormat } from '../pivot/draft';
import { countAt, flagAt, malformed, objectAt, optional, stringAt, untranslatable } from '../pivot/fields';
import { translator } from '../pivot/translator';
import type { Translate } from '../translation';
import { readInput } from './input';
import { newResponse } from './response';
import { readToolChoice, readTools } from './tools';
import { ResponsesWriter } from './writer';

const NEEDS_STORED_STATE = {
  previous_response_id: 'the proxy stores no responses, so `input` must hold the whole history',
  conversation: 'the proxy stores no conversations, so `input` must hold the whole history',
  prompt: 'the proxy stores no prompt templates',
  background: 'the proxy stores no responses to fetch later',
};

/** The settings that a response repeats, each with its default. */
const ECHOED = {
  instructions: null,
  max_output_tokens: null,
  metadata: {},
  parallel_tool_calls: true,
  reasoning: null,
  temperature: null,
  text: { format: { type: 'text' } },
  tool_choice: 'auto',
  tools: [],
  top_p: null,
};

export const translateResponses: Translate = translator('input', (request, draft) => {
  for (const [field, why] of Object.entries(NEEDS_STORED_STATE)) {
    if (request[field]) throw untranslatable(`\`${field}\``, why);
  }
  if (request.top_logprobs || asArray(request.include).includes('message.output_text.logprobs')) {
    draft.note('Left out log probabilities, which a translated answer does not carry.');
  }
  readTools(request.tools ?? [], 'tools', draft);
  readInput(request, draft);

  const effort = optional(stringAt, optional(objectAt, request.reasoning, 'reasoning')?.effort, 'reasoning.effort');
  const model = asString(request.model);
  const echo = echoOf(request);
  return {
    settings: {
      maxTokens: optional(countAt, request.max_output_tokens, 'max_output_tokens'),
      effort: effort ? draft.effort(effort) : undefined,
      format: readFormat(optional(objectAt, request.text, 'text')),
      toolChoice: readToolChoice(request.tool_choice, draft),
      parallelCalls: optional(flagAt, request.parallel_tool_calls, 'parallel_tool_calls'),
      fields: { user: optional(stringAt, request.user, 'user') },
    },
    writerFor: (answer) => new ResponsesWriter(answer, { ...newResponse(model), ...echo, store: false }),
  };
});

function echoOf(request: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(ECHOED).map(([field, usual]) => [field, request[field] ?? usual]));
}

function readFormat(text: JsonObject | undefined): OutputFormat | undefined {
  const format = optional(objectAt, text?.format, 'text.format');
  if (!format || format.type === 'text') return undefined;
  if (format.type === 'json_object') return {};
  if (format.type !== 'json_schema') {
    throw malformed('`text.format.type` must be "text", "json_object" or "json_schema".');
  }
  return {
    schema: objectAt(format.schema, 'text.format.schema'),
    name: optional(stringAt, format.name, 'text.format.name'),
    description: optional(stringAt, format.description, 'text.format.description'),
    strict: optional(flagAt, format.strict, 'text.format.strict'),
  };
}
