import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { inSlices } from '../../base/slices';
import type { FileProblem } from '../../contract/memory';
import { causeOf } from './cause';

const LARGEST_FILE_BYTES = 256 * 1024;

export interface TextFile {
  path: string;
  text: string;
  updatedMs: number;
}

/** Files that people may edit. Each is parsed again only when it has changed, and a broken one is named and skipped. */
export class FileSet<Item> {
  private readonly known = new Map<string, { stamp: string; item: Item }>();

  constructor(private readonly parse: (file: TextFile) => Item) {}

  /** Parses the files that it has never seen, which may be hundreds, without holding the thread. */
  readAhead(paths: readonly string[]): Promise<void> {
    return inSlices(paths, (path) => this.known.has(path) || this.readOne(path));
  }

  read(paths: readonly string[]): { items: Item[]; problems: FileProblem[] } {
    const wanted = new Set(paths);
    for (const path of this.known.keys()) if (!wanted.has(path)) this.known.delete(path);
    const problems = paths.flatMap((path) => this.readOne(path) ?? []);
    const items = paths.flatMap((path) => this.known.get(path) ?? []).map(({ item }) => item);
    return { items, problems };
  }

  private readOne(path: string): FileProblem | undefined {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) throw new Error('It is not a file');
      if (stats.size > LARGEST_FILE_BYTES) throw new Error('It is larger than 256 KiB');
      const stamp = `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
      if (this.known.get(path)?.stamp === stamp) return;
      const item = this.parse({ path, text: readText(path), updatedMs: Math.round(stats.mtimeMs) });
      this.known.set(path, { stamp, item });
    } catch (error) {
      this.known.delete(path);
      return { file: path, problem: causeOf(error) };
    }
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
