import { mkdirSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { JOURNAL_DAYS } from '../../contract/ledger';
import { effortSchema } from '../../contract/plan';
import { digest } from '../digest';
import { readJson } from '../files/json-file';

const IN_MEMORY = 512;
const MOST_FILES = 5000;
const KEPT_MS = JOURNAL_DAYS * 24 * 3_600_000;
const SWEEP_EVERY_WRITES = 500;

const noteSchema = z.object({
  index: z.int(),
  /** Of the history through its message, of that message alone, and of the answer that came back after it. */
  head: z.string(),
  message: z.string(),
  answer: z.string().optional(),
  ts_ms: z.number(),
  guidance: z.object({ text: z.string(), packages: z.array(z.string()), advice: effortSchema.optional() }),
  /** These two are kept apart, since each has a switch of its own. */
  memory: z.string(),
  hint: z.string().optional(),
});
export type SentNote = z.infer<typeof noteSchema>;

const planSchema = z.object({
  /** The class of the turn under way, and the one that an answer last gave the session. */
  classId: z.string().optional(),
  settled: z.string().optional(),
  /** The packages that the conversation held at its last turn, and the address that they named. */
  packages: z.array(z.string()).default([]),
  address: z.string().optional(),
  compacted_ms: z.number().optional(),
  notes: z.array(noteSchema).default([]),
});
export type SessionPlan = z.infer<typeof planSchema>;

/** What the plan must know of each session, in a file each, so that a restart changes no conversation's head. */
export class SessionPlans {
  private readonly plans = new LRUCache<string, SessionPlan>({ max: IN_MEMORY });
  private writes = 0;

  constructor(private readonly folder: string) {}

  get(owner: string, key: string): SessionPlan {
    const name = `${owner} ${key}`;
    const plan = this.plans.get(name) ?? this.load(name);
    this.plans.set(name, plan);
    return plan;
  }

  /** Writes only when something changes, which in a tool turn is rare. Shadow's view is not worth a file. */
  change(owner: string, key: string, changes: Partial<SessionPlan>, { stored = true } = {}): void {
    const name = `${owner} ${key}`;
    const before = this.get(owner, key);
    const plan = { ...before, ...changes };
    this.plans.set(name, plan);
    const brief = ({ notes: _, ...rest }: SessionPlan) => JSON.stringify(rest);
    if (!stored || (plan.notes === before.notes && brief(plan) === brief(before))) return;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // Waiting for the disk would stall every stream, and a lost file costs only one cache miss.
    writeFileAtomic.sync(this.fileOf(name), JSON.stringify(plan), { mode: 0o600, fsync: false });
    if (this.writes++ % SWEEP_EVERY_WRITES === 0) this.sweep().catch(() => {});
  }

  /** A missing or damaged file is a session that starts afresh. */
  private load(name: string): SessionPlan {
    try {
      return planSchema.parse(readJson(this.fileOf(name)));
    } catch {
      return { packages: [], notes: [] };
    }
  }

  private async sweep(): Promise<void> {
    const files = [];
    for (const name of await readdir(this.folder)) {
      const path = join(this.folder, name);
      if (/^dash-\w+\.json$/.test(name)) files.push({ path, changed: (await stat(path)).mtimeMs });
    }
    for (const [rank, { path, changed }] of files.sort((a, b) => b.changed - a.changed).entries()) {
      if (rank >= MOST_FILES || changed < Date.now() - KEPT_MS) await rm(path);
    }
  }

  private fileOf(name: string): string {
    return join(this.folder, `dash-${digest(name)}.json`);
  }
}
