import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Change, DocumentVersion, DocumentView } from '../../contract/conductor';
import { causeOf } from './cause';
import { readJson, writeJson } from './json-file';

const HISTORY_FOLDER = 'dash-history';
const REREAD_MS = 1000;

/** A change that does not fit the document as it stands. */
export class DocumentConflict extends Error {}

/**
 * Settings in a JSON file that people may edit, with each version kept in a file of its own. While the file is broken
 * the last good version serves. Without a folder, only the shipped version exists.
 */
export class VersionedDocument<Value> {
  private readonly shipped: DocumentVersion<Value>;
  private latest: DocumentVersion<Value>;
  private problem: string | null = null;
  private readAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly folder: string | null,
    private readonly name: string,
    private readonly schema: z.ZodType<Value>,
  ) {
    this.shipped = { version: 1, ts_ms: null, actor: null, note: 'As shipped', value: schema.parse({}) };
    this.latest = this.versions(1)[0] ?? this.shipped;
  }

  /** For requests. An edit by hand shows within a second. */
  get current(): DocumentVersion<Value> {
    if (performance.now() - this.readAt > REREAD_MS) this.reread();
    return this.latest;
  }

  view(): DocumentView<Value> {
    this.reread();
    return { ...this.latest, file: this.folder && this.file(this.folder), problem: this.problem };
  }

  /** Newest first. A damaged version is passed over and left where it is. */
  versions(most = Number.POSITIVE_INFINITY): DocumentVersion<Value>[] {
    const stored = z.object({
      version: z.int(),
      ts_ms: z.number(),
      actor: z.string().nullable(),
      note: z.string(),
      value: this.schema,
    });
    const found: DocumentVersion<Value>[] = [];
    for (const { path } of this.historyFiles()) {
      if (found.length === most) return found;
      try {
        found.push(stored.parse(readJson(path)));
      } catch {}
    }
    return [...found, this.shipped];
  }

  save(value: unknown, { note, base_version }: Change, actor: string): DocumentView<Value> {
    if (!this.folder) throw new DocumentConflict('The app was started without a conductor folder.');
    const { version } = this.view();
    if (base_version !== undefined && base_version !== version) {
      throw new DocumentConflict(`These settings changed meanwhile: version ${version} replaced ${base_version}.`);
    }
    const checked = this.schema.parse(value);
    const file = this.file(this.folder);
    if (this.problem && existsSync(file)) copyFileSync(file, `${file}.broken-${Date.now()}`);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeJson(file, checked);
    this.addVersion(this.folder, checked, note, actor);
    return this.view();
  }

  private reread(): void {
    this.readAt = performance.now();
    if (!this.folder) return;
    const file = this.file(this.folder);
    try {
      const value = existsSync(file) ? this.schema.parse(readJson(file)) : this.shipped.value;
      if (!isDeepStrictEqual(value, this.latest.value)) this.addVersion(this.folder, value, 'Edited in the file', null);
      this.problem = null;
    } catch (error) {
      this.problem = `${file} cannot be used: ${causeOf(error)}. Version ${this.latest.version} serves meanwhile.`;
    }
  }

  private addVersion(folder: string, value: Value, note: string, actor: string | null): void {
    const version = (this.historyFiles()[0]?.version ?? this.shipped.version) + 1;
    const added = { version, ts_ms: Date.now(), actor, note, value };
    mkdirSync(join(folder, HISTORY_FOLDER), { recursive: true, mode: 0o700 });
    writeJson(join(folder, HISTORY_FOLDER, `dash-${this.name}.${version}.json`), added);
    this.latest = added;
  }

  private historyFiles(): { version: number; path: string }[] {
    const history = this.folder && join(this.folder, HISTORY_FOLDER);
    if (!history || !existsSync(history)) return [];
    const pattern = new RegExp(`^dash-${this.name}\\.(\\d+)\\.json$`);
    return readdirSync(history)
      .map((file) => ({ version: Number(pattern.exec(file)?.[1]), path: join(history, file) }))
      .filter(({ version }) => version > 0)
      .sort((a, b) => b.version - a.version);
  }

  private file(folder: string): string {
    return join(folder, `dash-${this.name}.json`);
  }
}
