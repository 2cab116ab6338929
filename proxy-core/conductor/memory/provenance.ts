import type { JsonObject } from '../../protocols/json';
import { wordsOf } from '../text/words';
import { messageText } from '../turn-facts';
import { newestUserMessage, userWords } from '../user-words';

const isToolResult = ({ role }: JsonObject): boolean => role === 'tool' || role === 'function';

/** Whether the model is answering a tool, and not the user. */
export const isToolTurn = (messages: readonly JsonObject[]): boolean =>
  messages.some(isToolResult) && newestUserMessage(messages).words === '';

/**
 * Whether a text can be put down to the user. Once a tool has spoken, at least half of its words must be the user's,
 * and none may come from a tool alone.
 */
export function comesFromUser(text: string, messages: readonly JsonObject[]): boolean {
  const results = messages.filter(isToolResult);
  if (results.length === 0) return true;
  const said = new Set(
    messages.filter(({ role }) => role === 'user').flatMap((message) => wordsOf(userWords(message))),
  );
  const words = new Set(wordsOf(text));
  const others = new Set([...words].filter((word) => !said.has(word)));
  if (words.size === 0 || others.size * 2 > words.size) return false;
  return others.size === 0 || !results.some((result) => wordsOf(messageText(result)).some((word) => others.has(word)));
}
