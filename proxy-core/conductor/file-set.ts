import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import type { FileProblem } from '../contract/memory';
import { causeOf } from './document';

const LARGEST_FILE_BYTES = 256 * 1024;

export interface TextFile {
  path: string;
  text: string;
  updatedMs: number;
}

/** Files that people may edit. Each is parsed again only when it has changed, and a broken one is named and skipped. */
export class FileSet<Item> {
  private known = new Map<string, { stamp: string; item: Item }>();

  constructor(private readonly parse: (file: TextFile) => Item) {}

  read(paths: readonly string[]): { items: Item[]; problems: FileProblem[] } {
    const before = this.known;
    const problems: FileProblem[] = [];
    this.known = new Map();
    for (const path of paths) {
      try {
        const stats = statSync(path);
        if (!stats.isFile()) throw new Error('It is not a file');
        if (stats.size > LARGEST_FILE_BYTES) throw new Error('It is larger than 256 KiB');
        const stamp = `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
        const kept = before.get(path);
        const updatedMs = Math.round(stats.mtimeMs);
        const entry =
          kept?.stamp === stamp ? kept : { stamp, item: this.parse({ path, text: readText(path), updatedMs }) };
        this.known.set(path, entry);
      } catch (error) {
        problems.push({ file: path, problem: causeOf(error) });
      }
    }
    return { items: [...this.known.values()].map(({ item }) => item), problems };
  }
}

/** Throws for anything but UTF-8, so that no file is read garbled and then written back. */
export function readText(path: string): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
}

/** Without the hidden files that editors and file managers leave. */
export function namesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith('.')).sort();
}
