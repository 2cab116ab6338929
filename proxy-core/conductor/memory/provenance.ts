import type { JsonObject } from '../../protocols/json';
import { messageText } from '../guards/turn-facts';
import { wordsOf } from '../word-search';

/** What clients and the conductor put into a user's message. */
const INSERTED = /<(system-reminder|runtime-note)>[\s\S]*?<\/\1>/g;

const isToolResult = ({ role }: JsonObject): boolean => role === 'tool' || role === 'function';

export const ownText = (message: JsonObject): string => messageText(message).replace(INSERTED, '').trim();

/** Whether the model is answering a tool, and not the user. */
export function isToolTurn(messages: readonly JsonObject[]): boolean {
  return messages.findLastIndex(isToolResult) > messages.findLastIndex((m) => m.role === 'user' && ownText(m) !== '');
}

/**
 * Whether a text can be put down to the user. Once a tool has spoken, at least half of its words must be the user's,
 * and none may come from a tool alone.
 */
export function comesFromUser(text: string, messages: readonly JsonObject[]): boolean {
  const results = messages.filter(isToolResult);
  if (results.length === 0) return true;
  const said = new Set(messages.filter(({ role }) => role === 'user').flatMap((message) => wordsOf(ownText(message))));
  const words = new Set(wordsOf(text));
  const others = new Set([...words].filter((word) => !said.has(word)));
  if (others.size * 2 > words.size) return false;
  return others.size === 0 || !results.some((result) => wordsOf(messageText(result)).some((word) => others.has(word)));
}
