import { asArray, asCount, asObject, asString, isObject, type JsonObject } from '../protocols/json';
import type { TurnFacts } from './guard';

const PROJECT_ROOT = /(?:working directory:|<cwd>)[ \t]*`?((?:\/|[a-z]:[\\/])[^\n<`]*)/i;

export function readTurnFacts(request: JsonObject): TurnFacts {
  const tools = new Map<string, JsonObject | undefined>();
  for (const tool of request.tool_choice === 'none' ? [] : asArray(request.tools).filter(isObject)) {
    if (isObject(tool.function)) tools.set(asString(tool.function.name), asObject(tool.function.parameters));
    else if (isObject(tool.custom)) tools.set(asString(tool.custom.name), undefined);
  }
  return {
    messages: asArray(request.messages).filter(isObject),
    tools,
    outputLimit: asCount(request.max_completion_tokens) ?? asCount(request.max_tokens),
  };
}

export function messageText({ content }: JsonObject): string {
  return Array.isArray(content) ? content.map((part) => asString(asObject(part).text)).join('\n') : asString(content);
}

/** As opposed to the client's instructions. */
export const isDialogue = ({ role }: JsonObject): boolean => role !== 'system' && role !== 'developer';

export const hasAnswer = (messages: readonly JsonObject[]): boolean =>
  messages.some(({ role }) => role === 'assistant');

export function textsOf({ messages }: TurnFacts, ...roles: string[]): string[] {
  return messages.filter(({ role }) => roles.includes(asString(role))).map(messageText);
}

/** What the client said before the model first spoke. Codex puts its setting in user messages, others in the system's. */
export function preamble({ messages }: TurnFacts): string {
  const firstAnswer = messages.findIndex(({ role }) => role === 'assistant');
  return (firstAnswer === -1 ? messages : messages.slice(0, firstAnswer)).map(messageText).join('\n');
}

/** The working directory, if the client names one. */
export const projectRoot = (facts: TurnFacts): string | undefined => PROJECT_ROOT.exec(preamble(facts))?.[1]?.trim();
