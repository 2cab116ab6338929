import type { IncomingHttpHeaders } from 'node:http';
import type { Shape } from '../../contract/plan';
import type { JsonObject } from '../../protocols/json';
import { hasAnswer, isDialogue, messageText } from '../turn-facts';
import { userWords } from '../user-words';

/** How far into a text a phrase may stand, when the request is not from the shape's own client. */
const OPENING = 300;
const LONE_MESSAGE = 2000;

export interface Appearance {
  client: string;
  headers: IncomingHttpHeaders;
  messages: readonly JsonObject[];
  offersTools: boolean;
}

/** Leaves single spaces alone, which is most of the work in a long prompt. */
const plain = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** The first shape that the request has, if it is a side request or a compaction. */
export function shapeOf(request: Appearance, shapes: readonly Shape[]): Shape | undefined {
  const { client, headers, messages, offersTools } = request;
  const [first] = messages;
  const last = messages.findLast(isDialogue);
  const texts = {
    system: first && !isDialogue(first) ? messageText(first) : '',
    last_message: last?.role === 'user' ? userWords(last) : '',
  };
  const answered = hasAnswer(messages);
  return shapes.find(({ place, phrase, header, tools, ...shape }) => {
    const own = shape.client === client;
    if (offersTools && !tools) return false;
    if (place === 'header')
      return String(headers[header] ?? '')
        .replaceAll(' ', '')
        .includes(phrase.replaceAll(' ', ''));
    if (place === 'lone_message') return own && messages.length === 1 && texts.last_message.length >= LONE_MESSAGE;
    // A person may write such a phrase too. A compaction follows a conversation, and comes with its client's tools.
    const endsConversation = answered && (own || offersTools === tools);
    if (shape.kind === 'compaction' && place === 'last_message' && !endsConversation) return false;
    // An agent's own system prompt holds the user's instruction files, which may mention anything.
    const anywhere = own && !(place === 'system' && offersTools);
    return plain(anywhere ? texts[place] : texts[place].slice(0, OPENING + phrase.length)).includes(plain(phrase));
  });
}
