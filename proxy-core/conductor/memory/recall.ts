import { inSlices } from '../../base/slices';
import { isRule, NOTE_LIMITS, type Note } from '../../contract/memory';
import { wholeCharacters } from '../text/excerpts';
import { CHARACTERS_PER_TOKEN } from '../text/tokens';
import { appliesTo, type Place } from './place';
import type { Shelf } from './shelf';
import { INDEX_HEAD, RECALL_HEAD, UNCONFIRMED, UNCONFIRMED_WARNING } from './wording';

const INDEX_TOKENS = 1500;
const RECALL_TOKENS = 600;
const MOST_RECALLED = 3;
const LEAST_SHARED_WORDS = 2;
const QUERY_CHARACTERS = 1000;
/** A note must not be able to close its frame, or to pass for the card. */
const OWN_TAGS = /<(?=\s*\/?\s*(?:runtime-note|tandem_memory))/gi;

export interface Listing {
  text: string;
  count: number;
}

/** Words an owner's notes for a model in one place. */
export class Recall {
  private constructor(
    private readonly shelf: Shelf,
    private readonly place: Place,
    private readonly all: Note[],
  ) {}

  static async of(shelf: Shelf, place: Place): Promise<Recall> {
    await shelf.readAhead();
    return new Recall(shelf, place, shelf.active());
  }

  /** Then every new block would be refused, and show in the answer. */
  get isFull(): boolean {
    return this.all.length >= NOTE_LIMITS.perOwner;
  }

  /** Accepted rules come first and whole, since they hold whatever the topic. Of the rest, the newest titles. */
  async index(): Promise<Listing> {
    const binds = (note: Note): boolean => note.status === 'accepted' && isRule(note.kind);
    const notes = this.all.filter((note) => this.shows(note));
    const entries: string[] = [];
    const ordered = [...notes.filter(binds), ...notes.filter((note) => !binds(note))];
    await inSlices(ordered, (note) => entries.push(this.entry(note, binds(note) ? note.body : '')));
    return listing(INDEX_HEAD, entries, INDEX_TOKENS);
  }

  /** The best matches for a user's message, less those that the model has before it in `given`. */
  async matches(message: string, given: string): Promise<Listing> {
    const query = message.length > 2 * QUERY_CHARACTERS ? ends(message) : message;
    const entries = (await this.shelf.search(this.all, query))
      .filter(({ item, shared }) => shared >= LEAST_SHARED_WORDS && this.shows(item))
      .slice(0, MOST_RECALLED)
      .map(({ item }) => this.entry(item, item.body))
      .filter((entry) => !given.includes(entry));
    return listing(RECALL_HEAD, entries, RECALL_TOKENS);
  }

  /** While a replacement waits for a person, the accepted note speaks. */
  private shows(note: Note): boolean {
    const waits = note.status === 'provisional' && this.all.some(({ id }) => id === note.replaces);
    return !waits && appliesTo(note, this.place);
  }

  /** Files are masked on the way out too, since a person may have typed a key into one. */
  private entry({ id, kind, status, title }: Note, body: string): string {
    const standing = status === 'accepted' ? kind : `${UNCONFIRMED} ${kind}`;
    const text = this.shelf.mask(body ? `${title}\n${body}` : title).replace(OWN_TAGS, '‹');
    const entry = `- ${id} (${standing}): ${text.replace(/\n+/g, '\n  ')}`;
    const room = roomFor(RECALL_HEAD, RECALL_TOKENS) - 2;
    return entry.length <= room ? entry : `${wholeCharacters(entry.slice(0, room))}…`;
  }
}

const ends = (text: string): string => `${text.slice(-QUERY_CHARACTERS)} ${text.slice(0, QUERY_CHARACTERS)}`;

const roomFor = (head: string, tokens: number): number =>
  tokens * CHARACTERS_PER_TOKEN - head.length - UNCONFIRMED_WARNING.length - 1;

function listing(head: string, entries: readonly string[], tokens: number): Listing {
  let room = roomFor(head, tokens);
  const fitting: string[] = [];
  for (const entry of entries) {
    if (entry.length >= room) continue;
    room -= entry.length + 1;
    fitting.push(entry);
  }
  const warning = fitting.some((entry) => entry.includes(`(${UNCONFIRMED} `)) ? ` ${UNCONFIRMED_WARNING}` : '';
  return { text: fitting.length > 0 ? [head + warning, ...fitting].join('\n') : '', count: fitting.length };
}
