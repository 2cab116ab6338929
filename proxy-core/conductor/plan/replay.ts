import { createHash, type Hash } from 'node:crypto';
import { asArray, asObject, type JsonObject } from '../../protocols/json';
import { CHARACTERS_PER_TOKEN } from '../text/tokens';
import { messageText } from '../turn-facts';
import type { SentNote } from './session-plans';

const MOST_REPLAYED = 16_000 * CHARACTERS_PER_TOKEN;
const MOST_NOTES = 256;
/** A message without an answer that comes again within this time is a retry. Later, it opens a new chat. */
const RETRY_MS = 600_000;

/**
 * Leaves out what clients change harmlessly (a string for one part, cache marks, reasoning, space at the ends), and
 * images, on which no note depends.
 */
function hashInto(hash: Hash, message: JsonObject): Hash {
  const calls = asArray(message.tool_calls).map((call) => ({
    id: asObject(call).id,
    ...asObject(asObject(call).function),
  }));
  const role = message.role === 'developer' ? 'system' : message.role;
  const names = calls.map(({ id, name, arguments: given }: JsonObject) => `${id}\0${name}\0${given}`);
  const head = [role, message.name, message.tool_call_id, ...names].join('\0');
  return hash.update(`${head}\0${messageText(message).trim()}\0\0`);
}

const nameOf = (hash: Hash): string => hash.digest('base64url').slice(0, 22);
const hashOf = (message: JsonObject): string => nameOf(hashInto(createHash('sha256'), message));

/** Finds which of a session's notes still belong in a history, so that its head keeps its bytes from turn to turn. */
export class Replay {
  /** Oldest first. */
  readonly live: SentNote[] = [];
  private added: SentNote | undefined;
  private readonly answers = new Map<SentNote, string>();
  private readonly hash = createHash('sha256');
  private hashed = 0;

  /** `messages` are as the backend will get them, before any note. */
  constructor(
    private readonly messages: readonly JsonObject[],
    private readonly notes: readonly SentNote[],
  ) {
    const indexes = [...new Set(notes.map(({ index }) => index))].filter((index) => messages[index]?.role === 'user');
    for (const index of indexes.sort((a, b) => a - b)) {
      const note = this.noteAt(index);
      if (note) this.live.push(note);
    }
    let size = this.live.reduce((sum, note) => sum + sizeOf(note), 0);
    while (size > MOST_REPLAYED) size -= this.live.splice(0, 1).reduce((sum, note) => sum + sizeOf(note), 0);
  }

  /** Whether the message had a note until the client rewrote what comes before it. */
  lostNoteAt(index: number): boolean {
    const message = this.messages[index];
    if (!message || this.notes.length === 0) return false;
    const own = hashOf(message);
    return this.live.length === 0 || this.notes.some((note) => note.message === own);
  }

  /** `index` is that of the newest user message. A note that it has already is replaced. */
  add(index: number, content: Pick<SentNote, 'guidance' | 'memory' | 'hint'>): void {
    const message = hashOf(this.messages[index] ?? {});
    this.added = { index, head: this.headThrough(index), message, ts_ms: Date.now(), ...content };
    if (this.live.at(-1)?.index === index) this.live.pop();
    this.live.push(this.added);
  }

  /** The session's notes, which another request may have added to meanwhile. The same list if none changes. */
  updated(notes: SentNote[]): SentNote[] {
    const { added, answers } = this;
    if (!added && answers.size === 0) return notes;
    const bound = notes.map((note) => (answers.has(note) ? { ...note, answer: answers.get(note) } : note));
    return added ? [...bound, added].slice(-MOST_NOTES) : bound;
  }

  /** Chats that open alike have the same head, so each note is bound to the first answer that is seen after it. */
  private noteAt(index: number): SentNote | undefined {
    const head = this.headThrough(index);
    const candidates = this.notes.filter((note) => note.index === index && note.head === head);
    if (candidates.length === 0) return undefined;
    const unbound = candidates.findLast(({ answer }) => !answer);
    const answered = this.messages.find(({ role }, at) => at > index && role === 'assistant');
    if (!answered) return unbound && unbound.ts_ms > Date.now() - RETRY_MS ? unbound : undefined;

    const answer = hashOf(answered);
    const bound = candidates.findLast((note) => note.answer === answer);
    if (bound || !unbound) return bound ?? candidates.at(-1);
    this.answers.set(unbound, answer);
    return unbound;
  }

  /** Call it with rising indexes. */
  private headThrough(index: number): string {
    for (; this.hashed <= index; this.hashed++) hashInto(this.hash, this.messages[this.hashed] ?? {});
    return nameOf(this.hash.copy());
  }
}

const sizeOf = ({ guidance, memory }: SentNote): number => guidance.text.length + memory.length;
