import { isRule, NOTE_LIMITS, type Note, type NoteContent, noteContentSchema } from '../../contract/memory';
import { wordsOf } from '../text/words';
import type { Block } from './block';
import { NoteRefused } from './note-refused';
import { appliesTo, type Place } from './place';
import type { Shelf } from './shelf';
import { EXAMPLE_BODY } from './wording';

const SAME_NOTE_OVERLAP = 0.6;
const FROM_TOOL = 'Only the user’s own words can make or change a rule, or a note about the user';

/** Who writes, and where. */
export interface Pen {
  shelf: Shelf;
  place: Place;
  author: 'model' | 'writer';
  fromUser(text: string): boolean;
}

export interface NoteChange {
  op: 'add' | 'update' | 'archive';
  title: string;
}

/**
 * Throws `NoteRefused`. A model never alters what a person has accepted: it can only propose a replacement, or that the
 * note be archived. Undefined when the block says nothing new.
 */
export function applyBlock(block: Block, pen: Pen): NoteChange | undefined {
  // A small model may simply copy the card.
  if (block.body === EXAMPLE_BODY) return undefined;
  const all = pen.shelf.active();
  const notes = all.filter((note) => appliesTo(note, pen.place));
  if (block.op === 'archive') return archive(namedBy(block, notes), block.reason, pen);
  if (block.op !== 'add' && block.op !== 'update') throw new NoteRefused('The op is not add, update or archive');

  const named = block.op === 'update' ? namedBy(block, notes) : undefined;
  const content = contentOf(block, named, pen);
  const known = named ?? notes.find((note) => note.scope === content.scope && isSameNote(note, content));
  const guarded = isRule(content.kind) || (known && isGuarded(known));
  if (guarded && !pen.fromUser(wordingOf(content))) throw new NoteRefused(FROM_TOOL);
  if (known?.body === content.body && known.kind === content.kind) return undefined;

  const project = content.scope === 'project' ? known?.project || pen.place.project : '';
  const draft = known?.status === 'accepted' ? notes.find((note) => isProposalFor(note, known)) : known;
  if (draft) pen.shelf.change(draft, { ...content, project, session: pen.place.session, author: pen.author });
  else {
    const { session } = pen.place;
    if (all.filter((note) => note.session === session).length >= NOTE_LIMITS.perSession) {
      throw new NoteRefused(`This session has written its ${NOTE_LIMITS.perSession} notes`);
    }
    const standing = { status: 'provisional', replaces: known?.id ?? '', archive_reason: '' } as const;
    pen.shelf.add({ ...content, ...standing, project, session, author: pen.author });
  }
  return { op: known ? 'update' : 'add', title: content.title };
}

function contentOf(block: Block, named: Note | undefined, { shelf, place, fromUser }: Pen): NoteContent {
  const { data, error } = noteContentSchema.safeParse({
    title: shelf.mask(block.title ?? named?.title ?? ''),
    body: shelf.mask(block.body),
    kind: block.kind ?? named?.kind,
    scope: block.scope ?? named?.scope ?? (place.project ? 'project' : 'user'),
    tags: block.tags ?? named?.tags,
  });
  if (!data) throw new NoteRefused(error.issues[0]?.message);
  // What a tool told the model stays where it was learnt.
  const isLocal = data.scope === 'project' || (data.scope === 'user' && !fromUser(wordingOf(data)));
  return isLocal ? { ...data, scope: place.project ? 'project' : 'session' } : data;
}

function archive(note: Note, reason: string | undefined, { shelf, fromUser }: Pen): NoteChange {
  if (isGuarded(note) && !fromUser(note.title)) throw new NoteRefused(FROM_TOOL);
  const archive_reason = shelf.mask(reason ?? 'No reason was given.');
  shelf.change(note, note.status === 'accepted' ? { archive_reason } : { archive_reason, status: 'archived' });
  return { op: 'archive', title: shelf.mask(note.title) };
}

function namedBy({ id, title }: Block, notes: readonly Note[]): Note {
  const note = notes.find((note) => note.id === id) ?? notes.find((note) => sameTitle(note, title ?? id ?? ''));
  if (!note) throw new NoteRefused('No note has that id');
  return note;
}

function isSameNote(note: Note, content: NoteContent): boolean {
  if (sameTitle(note, content.title)) return true;
  const had = new Set(wordsOf(`${note.title} ${note.body}`));
  const has = new Set(wordsOf(`${content.title} ${content.body}`));
  const shared = [...has].filter((word) => had.has(word)).length;
  return shared / (had.size + has.size - shared) >= SAME_NOTE_OVERLAP;
}

const sameTitle = (note: Note, title: string): boolean => note.title.toLowerCase() === title.toLowerCase();
const isGuarded = ({ kind, scope }: Note): boolean => isRule(kind) || scope === 'user';
const isProposalFor = (note: Note, { id }: Note): boolean => note.status === 'provisional' && note.replaces === id;
const wordingOf = ({ title, body }: NoteContent): string => `${title}\n${body}`;
