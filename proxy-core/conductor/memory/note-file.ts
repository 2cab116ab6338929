import { parse } from 'node:path';
import { sha256 } from '../../base/sha256';
import { NOTE_AUTHORS, type Note, type NoteRecord, noteFieldsOf, noteFieldsSchema } from '../../contract/memory';
import { asString } from '../../protocols/json';
import type { TextFile } from '../files/file-set';
import { readMarkdown, writeMarkdown } from '../files/markdown-file';
import { keywordOf, listOf } from '../text/loose-fields';

/** Any Markdown file is a note. One that names no state was written by a person, and counts as accepted. */
export function readNote({ path, text, updatedMs }: TextFile): Note {
  const { fields, body } = readMarkdown(text);
  const id = parse(path).name;
  const author = NOTE_AUTHORS.find((known) => known === keywordOf(fields.author)) ?? 'person';
  const [heading = '', headingText = id] = (!fields.title && /^#+ +(.+)\n/.exec(body)) || [];
  const checked = noteFieldsSchema.parse({
    title: fields.title ?? headingText,
    body: body.slice(heading.length),
    kind: keywordOf(fields.kind),
    scope: keywordOf(fields.scope) ?? (fields.project ? 'project' : 'user'),
    status: keywordOf(fields.status) ?? (author === 'person' ? 'accepted' : 'provisional'),
    tags: listOf(fields.tags),
    project: fields.project,
    session: fields.session,
  });
  return {
    ...checked,
    id,
    author,
    replaces: asString(fields.replaces),
    archive_reason: asString(fields.archive_reason),
    updated_ms: updatedMs,
    revision: sha256(text).slice(0, 12),
  };
}

export function noteText(note: NoteRecord, former: string): string {
  const { body, ...fields } = noteFieldsOf(note);
  const { author, replaces, archive_reason } = note;
  return writeMarkdown(former, { ...fields, author, replaces, archive_reason }, body);
}
