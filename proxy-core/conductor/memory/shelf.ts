import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type FileProblem, NOTE_LIMITS, type Note, type NoteRecord } from '../../contract/memory';
import { FileSet, namesIn, readText } from '../files/file-set';
import { maskSecrets } from '../text/mask-secrets';
import { type Hit, WordSearch } from '../text/word-search';
import { noteText, readNote } from './note-file';
import { NoteRefused } from './note-refused';
import { slugOf } from './owner';

/** One owner's notes: a folder of Markdown files, which are the only record. */
export class Shelf {
  private readonly files = new FileSet((file) => ({ note: readNote(file), path: file.path }));
  private readonly words = new WordSearch<Note>(({ title, tags, body }) => ({
    name: title,
    description: tags.join(' '),
    body,
  }));
  private reading: Promise<void> | undefined;
  private paths = new Map<string, string>();

  constructor(
    readonly folder: string,
    private readonly knownSecrets: () => string[],
    private readonly onChange: () => void,
  ) {}

  /** Parses the files that are new without holding the thread, so that the next `read` is quick. */
  async readAhead(): Promise<void> {
    this.reading ??= this.files.readAhead(this.listFiles());
    await this.reading;
    this.reading = undefined;
  }

  /** Newest first. */
  read(): { notes: Note[]; problems: FileProblem[] } {
    const { items, problems } = this.files.read(this.listFiles());
    this.paths = new Map(items.map(({ note, path }) => [note.id, path]));
    return { notes: items.map(({ note }) => note).sort((a, b) => b.updated_ms - a.updated_ms), problems };
  }

  active(): Note[] {
    return this.read().notes.filter(({ status }) => status !== 'archived');
  }

  search(notes: readonly Note[], query: string): Promise<Hit<Note>[]> {
    return this.words.find(notes, query);
  }

  mask(text: string): string {
    return maskSecrets(text, this.knownSecrets());
  }

  /** Returns its id. */
  add(note: NoteRecord): string {
    if (this.active().length >= NOTE_LIMITS.perOwner) {
      throw new NoteRefused(`There are ${NOTE_LIMITS.perOwner} notes already. Archive or delete some`);
    }
    const masked = this.masked(note);
    const id = `${slugOf(masked.title) || 'note'}-${randomBytes(2).toString('hex')}`;
    const path = join(this.folder, `${id}.md`);
    if (existsSync(path)) return this.add(note);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.write(path, noteText(masked, ''));
    return id;
  }

  /** Only new words are masked: what a person typed into the file stays as it is. */
  change(note: Note, changes: Partial<NoteRecord>): void {
    const path = this.pathOf(note);
    const changed = { ...note, ...changes };
    const reworded = (['title', 'body', 'tags'] as const).some((field) => `${changed[field]}` !== `${note[field]}`);
    this.write(path, noteText(reworded ? this.masked(changed) : changed, readText(path)));
  }

  remove(note: Note): void {
    rmSync(this.pathOf(note));
    this.onChange();
  }

  private listFiles(): string[] {
    return namesIn(this.folder).flatMap((name) => (/\.md$/i.test(name) ? join(this.folder, name) : []));
  }

  private masked(note: NoteRecord): NoteRecord {
    const title = this.mask(note.title).slice(0, NOTE_LIMITS.title);
    return { ...note, title, body: this.mask(note.body), tags: note.tags.map((tag) => this.mask(tag)) };
  }

  private pathOf({ id }: Note): string {
    return this.paths.get(id) ?? join(this.folder, `${id}.md`);
  }

  private write(path: string, text: string): void {
    writeFileAtomic.sync(path, text, { mode: 0o600 });
    this.onChange();
  }
}
