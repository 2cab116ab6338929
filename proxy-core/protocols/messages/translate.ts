import { asArray, asString, type JsonObject } from '../json';
import type { ChatDraft, OutputFormat, Settings } from '../pivot/draft';
import { countAt, eachObject, flagAt, listAt, malformed, nameAt, objectAt, optional, stringAt } from '../pivot/fields';
import { translator } from '../pivot/translator';
import type { Effort, Translate } from '../translation';
import { readHistory } from './history';
import { MessagesWriter } from './writer';

export const translateMessages: Translate = translator('messages', (request, draft) => {
  readTools(request, draft);
  readHistory(request, draft);
  const output = optional(objectAt, request.output_config, 'output_config') ?? {};
  const stop = listAt(request.stop_sequences ?? [], 'stop_sequences').map((item, index) =>
    stringAt(item, `stop_sequences[${index}]`),
  );
  const model = asString(request.model);
  return {
    settings: {
      ...readToolChoice(request.tool_choice),
      maxTokens: optional(countAt, request.max_tokens, 'max_tokens'),
      stop,
      effort: readEffort(request.thinking, output.effort, draft),
      usualEffort: 'high',
      format:
        optional(readFormat, output.format, 'output_config.format') ??
        optional(readFormat, request.output_format, 'output_format'),
      fields: prefillFields(draft),
    },
    writerFor: (answer) => new MessagesWriter(answer, model, stop),
  };
});

/** A deferred tool is offered at once, since chat has no way to load it later. */
function readTools(request: JsonObject, draft: ChatDraft): void {
  eachObject(request.tools ?? [], 'tools', (tool, path) => {
    const type = stringAt(tool.type ?? 'custom', `${path}.type`);
    if (type !== 'custom') return draft.leaveOutTool(type);
    draft.tools.add(
      { name: nameAt(tool.name, `${path}.name`), form: 'function' },
      {
        description: optional(stringAt, tool.description, `${path}.description`),
        parameters: optional(objectAt, tool.input_schema, `${path}.input_schema`),
        strict: optional(flagAt, tool.strict, `${path}.strict`),
      },
    );
  });
  if (asArray(request.mcp_servers).length > 0) draft.leaveOutTool('mcp_servers');
}

function readToolChoice(value: unknown): Settings {
  const choice = optional(objectAt, value, 'tool_choice');
  if (!choice) return {};
  const parallelCalls = choice.disable_parallel_tool_use ? false : undefined;
  if (choice.type === 'auto' || choice.type === 'none') return { toolChoice: choice.type, parallelCalls };
  if (choice.type === 'any') return { toolChoice: 'required', parallelCalls };
  if (choice.type === 'tool') return { toolChoice: { name: nameAt(choice.name, 'tool_choice.name') }, parallelCalls };
  throw malformed('`tool_choice.type` must be "auto", "any", "tool" or "none".');
}

/** Undefined leaves the backend its own default. */
function readEffort(thinkingField: unknown, effortField: unknown, draft: ChatDraft): Effort | undefined {
  const thinking = optional(objectAt, thinkingField, 'thinking') ?? {};
  if (thinking.type === 'disabled') return 'off';
  const word = optional(stringAt, effortField, 'output_config.effort');
  if (word) return draft.effort(word);
  const budget = optional(countAt, thinking.budget_tokens, 'thinking.budget_tokens');
  if (budget === undefined) return undefined;
  if (budget < 4096) return 'low';
  return budget < 16_384 ? 'medium' : 'high';
}

function readFormat(value: unknown, path: string): OutputFormat {
  return { schema: objectAt(objectAt(value, path).schema, `${path}.schema`) };
}

/** In Messages, a final assistant turn is the start of the answer. */
function prefillFields(draft: ChatDraft): JsonObject | undefined {
  if (!draft.history.endsMidAnswer) return undefined;
  const { continuation } = draft.target;
  if (!continuation) draft.note('This backend may start a new answer instead of continuing the final assistant turn.');
  return continuation ?? undefined;
}
