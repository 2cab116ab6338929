import type { Note, NoteKind, NoteScope } from '../../../proxy-core/contract/memory';

export const notesPath = (owner: string): string => `/v1/conductor/memory/${encodeURIComponent(owner)}/notes`;
export const notePath = (owner: string, { id }: Note): string => `${notesPath(owner)}/${encodeURIComponent(id)}`;

export const KIND_NAMES: Record<NoteKind, string> = {
  rule: 'Rule',
  ruling: 'Decision',
  gotcha: 'Trap',
  runbook: 'Runbook',
  program_state: 'State of work',
  reference: 'Reference',
  registry: 'Registry',
  archive: 'History',
};

export const SCOPE_NAMES: Record<NoteScope, string> = {
  user: 'Everywhere',
  project: 'One project',
  session: 'One session',
};

export const AUTHOR_NAMES: Record<Note['author'], string> = {
  model: 'by the model',
  writer: 'by the writer',
  person: 'by a person',
};

export const whereOf = (note: Note): string =>
  ({ user: 'everywhere', project: `in ${note.project}`, session: `in session ${note.session}` })[note.scope];
