import { LRUCache } from 'lru-cache';
import { asArray, asObject, type JsonObject } from '../protocols/json';
import { statedSession } from '../protocols/session';
import { digest } from './digest';
import type { Guard } from './guard';
import { type Caller, personOf } from './memory/owner';
import { messageText } from './turn-facts';

const REMEMBERED = 4096;
const LONGEST_KEY = 128;

/** What the conductor remembers of a conversation between its requests. */
export interface Session {
  readonly key: string;
  /** Whether the client gave the key. */
  readonly named: boolean;
  /** The key that chats which open alike have in common. Unlike their own, it never depends on what came before. */
  readonly opening: string;
  /** The key and the person within it. Whatever is kept for a session goes by both. */
  readonly owner: string;
  /** Whom the requests are made for, when they say so. */
  readonly person: string | undefined;
  /** When each of its recent second requests was sent. */
  followUps: number[];
  /** What a guard that stopped a call has to tell the model, on the session's next turn. */
  hint: { guard: Guard; text: string } | undefined;
}

export class Sessions {
  private readonly sessions = new LRUCache<string, Session>({ max: REMEMBERED });
  private readonly chatsByOpening = new LRUCache<string, number>({ max: REMEMBERED });
  private readonly chatByFirstTurn = new LRUCache<string, number>({ max: REMEMBERED });

  /** Two users never share a session, whatever ids their clients send. */
  of(caller: Caller, messages: readonly JsonObject[]): Session {
    const person = personOf(caller);
    const owner = digest([caller.account, person]);
    const stated = statedKey(caller);
    const [key, opening] = stated ? [stated, stated] : this.derivedKey(owner, messages);
    const owned = `${owner} ${key}`;
    const session = this.sessions.get(owned) ?? {
      key,
      named: Boolean(stated),
      opening,
      owner,
      person,
      followUps: [],
      hint: undefined,
    };
    this.sessions.set(owned, session);
    return session;
  }

  /** Chats that open alike are numbered as their first answers come back; a new one takes the next number. */
  private derivedKey(owner: string, messages: readonly JsonObject[]): [key: string, opening: string] {
    const head = messages.slice(0, messages.findIndex(({ role }) => role === 'user') + 1);
    const opening = `chat-${digest([owner, head.map(messageText)])}`;
    const answer = messages.slice(head.length).find(({ role }) => role === 'assistant');
    let chat = this.chatsByOpening.get(opening) ?? 0;
    if (answer) {
      const callIds = asArray(answer.tool_calls).map((call) => asObject(call).id);
      const firstTurn = digest([opening, messageText(answer).trim(), callIds]);
      const known = this.chatByFirstTurn.get(firstTurn);
      if (known === undefined) {
        this.chatByFirstTurn.set(firstTurn, chat);
        this.chatsByOpening.set(opening, chat + 1);
      }
      chat = known ?? chat;
    }
    return [chat === 0 ? opening : `${opening}-${chat + 1}`, opening];
  }
}

function statedKey({ headers, clientBody }: Caller): string | undefined {
  const key = statedSession(headers, clientBody);
  return key && key.length > LONGEST_KEY ? digest(key) : key;
}
