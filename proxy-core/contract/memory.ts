import { z } from 'zod';
import type { BackendFields } from './config';
import { type Mode, modeSchema } from './switches';

export const NOTE_KINDS = [
  'rule',
  'ruling',
  'gotcha',
  'runbook',
  'program_state',
  'reference',
  'registry',
  'archive',
] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];
const NOTE_SCOPES = ['user', 'project', 'session'] as const;
export type NoteScope = (typeof NOTE_SCOPES)[number];
const NOTE_STATES = ['provisional', 'accepted', 'archived'] as const;
export const NOTE_AUTHORS = ['model', 'writer', 'person'] as const;

export const NOTE_LIMITS = { title: 120, words: 400, perSession: 20, perOwner: 500 };

/** Kinds that tell a model what to do. The others only inform it. */
export const isRule = (kind: NoteKind): boolean => kind === 'rule' || kind === 'ruling';

/** What a model or a person says in a note. */
export const noteContentSchema = z.strictObject({
  title: z
    .string()
    .trim()
    .min(1, 'A note needs a title')
    .max(NOTE_LIMITS.title, `A title has at most ${NOTE_LIMITS.title} characters`)
    .transform((title) => title.replace(/\s+/g, ' ')),
  body: z
    .string()
    .trim()
    .min(1, 'A note needs a text')
    .max(8000, 'A note has at most 8,000 characters')
    .refine((body) => body.split(/\s+/).length <= NOTE_LIMITS.words, `A note has at most ${NOTE_LIMITS.words} words`),
  kind: z.enum(NOTE_KINDS, `The kinds are ${NOTE_KINDS.join(', ')}`).default('reference'),
  scope: z.enum(NOTE_SCOPES, `The scopes are ${NOTE_SCOPES.join(', ')}`).default('user'),
  tags: z.array(z.string().trim().min(1).max(60)).max(20).default([]),
});
export type NoteContent = z.infer<typeof noteContentSchema>;

/** What a person may set. */
export const noteFieldsSchema = noteContentSchema
  .extend({
    status: z.enum(NOTE_STATES, `The states are ${NOTE_STATES.join(', ')}`).default('accepted'),
    /** The working directory that a note of that scope belongs to. */
    project: z.string().trim().max(1000).default(''),
    /** The session that wrote it, and that a note of that scope belongs to. */
    session: z.string().trim().max(200).default(''),
  })
  .superRefine((note, context) => {
    if (note.scope === 'user' || note[note.scope]) return;
    context.addIssue({ code: 'custom', path: [note.scope], message: `Name the ${note.scope} that the note is for` });
  });
export type NoteFields = z.infer<typeof noteFieldsSchema>;

export function noteFieldsOf({ title, body, kind, scope, status, tags, project, session }: NoteFields): NoteFields {
  return { title, kind, scope, status, tags, project, session, body };
}

export interface NoteRecord extends NoteFields {
  author: (typeof NOTE_AUTHORS)[number];
  /** The accepted note that this one takes the place of, once it is accepted too. */
  replaces: string;
  /** Why a model would have this accepted note archived. */
  archive_reason: string;
}

export interface Note extends NoteRecord {
  /** Its file's name, without `.md`. */
  id: string;
  updated_ms: number;
  /** Send as `base_revision` to get 409 rather than overwrite another change. */
  revision: string;
}

export const memorySchema = z.strictObject({
  /** What the writer does on a backend that is set to `auto` and charges nothing. */
  writer: modeSchema.default('off'),
  idle_seconds: z.number().min(0.1).max(86_400).default(180),
});
export type MemorySettings = z.infer<typeof memorySchema>;

export function writerMode({ writer }: Pick<BackendFields, 'writer'>, settings: MemorySettings, paid: boolean): Mode {
  if (writer !== 'auto') return writer;
  return paid ? 'off' : settings.writer;
}

/** A file that is skipped. */
export interface FileProblem {
  file: string;
  problem: string;
}

export interface OwnerView {
  /** Its folder's name. */
  id: string;
  label: string;
  notes: number;
  /** Notes and proposals that wait for a person. */
  waiting: number;
}

export interface WriterDay {
  runs: number;
  micros: number;
}

/** The answer of `GET /v1/conductor/memory`. */
export interface MemoryOverview {
  owners: OwnerView[];
  /** By backend id. */
  writer_today: Record<string, WriterDay>;
}

export interface NotesView {
  folder: string;
  /** Newest first. */
  data: Note[];
  problems: FileProblem[];
}

export const isWaiting = ({ status, archive_reason }: NoteRecord): boolean =>
  status === 'provisional' || (status === 'accepted' && archive_reason !== '');
