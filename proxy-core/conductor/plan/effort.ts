import type { Target } from '../../backends/target';
import type { EffortLevel } from '../../contract/plan';
import { asObject, isObject, type JsonObject } from '../../protocols/json';
import { readTurnFacts } from '../turn-facts';

/** Thinking counts against a request's cap. Under this one, it could leave nothing for the answer. */
const ROOM_TO_THINK = 4096;

/** Whether the request, in whichever protocol, says how much the model should think. */
export function setsEffort(request: JsonObject): boolean {
  const { enable_thinking, thinking, reasoning_effort } = asObject(request.chat_template_kwargs);
  const { summary: _, ...reasoning } = asObject(request.reasoning);
  const switches = [
    ...[
      enable_thinking,
      thinking,
      reasoning_effort,
      ...Object.values(reasoning),
      asObject(request.output_config).effort,
    ],
    ...['reasoning_effort', 'thinking', 'think', 'enable_thinking'].map((field) => request[field]),
  ];
  return hasThinkingBudget(request) || switches.some((value) => value !== undefined && value !== null);
}

export function hasThinkingBudget({ thinking, reasoning, chat_template_kwargs, ...request }: JsonObject): boolean {
  const budgets = [
    ...[
      asObject(thinking).budget_tokens,
      asObject(reasoning).max_tokens,
      asObject(chat_template_kwargs).thinking_budget,
    ],
    ...['thinking_token_budget', 'thinking_budget_tokens', 'thinking_budget'].map((field) => request[field]),
  ];
  return budgets.some((budget) => typeof budget === 'number');
}

/** The fields that ask for a level, or none where they would spoil this request or a later one. */
export function effortFields({ kind, model }: Target, effort: EffortLevel, request: JsonObject): JsonObject {
  const { tools, outputLimit } = readTurnFacts(request);
  const forcesTool = request.tool_choice === 'required' || isObject(request.tool_choice);
  // A model that is not thinking takes a temperature, and the same one refuses it once it is.
  const clashes = kind.dialect.refusedFields(model).some((field) => request[field] !== undefined);
  const cramped = outputLimit !== null && outputLimit < ROOM_TO_THINK;
  if (effort !== 'off' && (forcesTool || clashes || cramped)) return {};
  // A call made without thinking has no reasoning to send back, and every later turn that thinks is refused for it.
  if (effort === 'off' && kind.dialect.requiresReasoning && tools.size > 0) return {};
  return kind.dialect.effortFields({ effort, model, hasTools: request.tools !== undefined });
}

export const EFFORT_ADVICE: Partial<Record<EffortLevel, string>> = {
  low: 'This needs little thought: think briefly, then answer.',
  high: 'Think this through once before you answer, and do not go back over what is settled.',
  xhigh: 'Take the thought that this needs and check your work, but do not go back over what is settled.',
};
