import { asArray, asObject, type JsonObject } from '../protocols/json';
import { isDialogue, messageText } from './turn-facts';

const CLIENT_TAGS =
  'system-reminder|environment_context|user_instructions|INSTRUCTIONS|turn_aborted|local-command-\\w+|runtime-note';
const CLIENT_BLOCK = new RegExp(`<(${CLIENT_TAGS})>[\\s\\S]*?(?:</\\1>|$)`, 'g');

/** What the person wrote, without the reminders that agents put around it. */
export function userWords(message: JsonObject): string {
  return messageText(message).replace(CLIENT_BLOCK, '').trim();
}

/** The newest user message, and its words if the model has yet to answer them. */
export function newestUserMessage(messages: readonly JsonObject[]): { index: number; words: string } {
  const index = messages.findLastIndex(({ role }) => role === 'user');
  const message = messages[index];
  const answered = messages.slice(index + 1).some(({ role }) => role === 'assistant' || role === 'tool');
  if (!message || answered) return { index, words: '' };
  // A tool message cannot hold an image, so clients send a tool's images in a user message after it.
  const hasImages = asArray(message.content).some((part) => asObject(part).image_url);
  return { index, words: hasImages && messages[index - 1]?.role === 'tool' ? '' : userWords(message) };
}

/** The same words, read from a Messages or Responses request. Translation folds late system messages into the user's. */
export function clientWords({ messages, input }: JsonObject): string {
  if (typeof input === 'string') return input.trim();
  const last = asArray(messages ?? input)
    .map(asObject)
    .findLast(isDialogue);
  return last?.role === 'user' ? userWords(last) : '';
}
