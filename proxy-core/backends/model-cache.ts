import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import type { DiscoveredModel } from '../contract/fleet';

const cacheSchema = z.record(z.string(), z.array(z.object({ id: z.string(), context_length: z.number().nullable() })));

/**
 * The model lists last seen, by URL. With them, a backend that is down or switched off at the start still owns its
 * ids, so their requests take its fallbacks or get the true reason instead of "unknown model".
 */
export class ModelCache {
  private readonly path: string;
  private saving: Promise<void> = Promise.resolve();

  constructor(dataDir: string) {
    this.path = join(dataDir, 'dash-models.json');
  }

  read(): Map<string, DiscoveredModel[]> {
    try {
      return new Map(Object.entries(cacheSchema.parse(JSON.parse(readFileSync(this.path, 'utf8')))));
    } catch {
      return new Map();
    }
  }

  write(lists: Iterable<[string, readonly DiscoveredModel[]]>): void {
    const text = JSON.stringify(Object.fromEntries(lists));
    this.saving = writeFileAtomic(this.path, text, { mode: 0o600, fsync: false }).catch((error: Error) => {
      console.warn(`The model lists could not be saved, and will be read again at the next start: ${error.message}`);
    });
  }

  written(): Promise<void> {
    return this.saving;
  }
}
