import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { causeOf } from './cause';
import { readJson, writeJson } from './json-file';

/** What the app itself must know after a restart. A damaged file is set aside, and the state starts afresh. */
export class StateFile<Value> {
  private kept: Value | undefined;

  constructor(
    private readonly path: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  get value(): Value {
    this.kept ??= this.load();
    return this.kept;
  }

  save(value: Value): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    writeJson(this.path, value);
    this.kept = value;
  }

  private load(): Value {
    try {
      return this.schema.parse(existsSync(this.path) ? readJson(this.path) : {});
    } catch (error) {
      const aside = `${this.path}.broken-${Date.now()}`;
      renameSync(this.path, aside);
      console.error(`${this.path} cannot be used: ${causeOf(error)}. It is kept as ${aside}.`);
      return this.schema.parse({});
    }
  }
}
