import { LRUCache } from 'lru-cache';
import type { PluginFacts } from '../backends/kinds/launch';
import type { EngineFigures } from '../contract/figures';
import type { LedgerRow } from '../contract/ledger';
import type { PluginBatch, Receipt, Report } from './batch';
import type { Join } from './joined-row';
import { type Match, Matcher, type Sighting } from './matcher';
import { StepWindow } from './step-window';

const SILENCE_MS = 60_000;
/** While no plugin reports, only these few are kept, for the batch with which one may begin. */
const MOST_UNCLAIMED = 64;
const MOST_INSTANCES = 1024;

/** A recorded row and the reports that it has been joined with so far. */
export interface OpenRow {
  recorded: LedgerRow;
  joins: Map<number, Join>;
}

export interface EndedAttempt extends Sighting {
  row: OpenRow;
  index: number;
}

export type FeedMatch = Match<EndedAttempt, Sighting & Omit<Join, 'kind'>>;

export interface PluginFigures {
  figures: Partial<EngineFigures>;
  engine_version: string | null;
}

/** What one backend's plugin has sent. */
export class Feed {
  private readonly matcher = new Matcher<EndedAttempt, FeedMatch['report']>();
  private readonly highestSeq = new LRUCache<string, number>({ max: 2 * MOST_INSTANCES });
  private readonly unclaimed: EndedAttempt[] = [];
  private window = new StepWindow();
  private engineVersion: string | null = null;
  private heardMs = Number.NEGATIVE_INFINITY;

  get isReporting(): boolean {
    return Date.now() - this.heardMs < SILENCE_MS;
  }

  get figures(): PluginFigures | null {
    return this.isReporting ? { figures: this.window.figures(), engine_version: this.engineVersion } : null;
  }

  expect(attempt: EndedAttempt): FeedMatch[] {
    if (this.isReporting) return this.matcher.add([attempt], []);
    if (this.unclaimed.push(attempt) > MOST_UNCLAIMED) this.unclaimed.shift();
    return [];
  }

  receive(batch: PluginBatch, plugin: PluginFacts): { accepted: Receipt['accepted']; matches: FeedMatch[] } {
    const reports = this.unseen(`requests ${batch.instance}`, batch.requests);
    const steps = this.unseen(`steps ${batch.instance}`, batch.steps);
    if (!this.isReporting) this.window = new StepWindow();
    this.heardMs = Date.now();
    this.engineVersion = batch.engine_version;
    this.window.add(steps, reports);

    // The two machines' clocks may differ, so only the report's age is taken from the engine's.
    const clockOffsetMs = batch.sent_at === null ? 0 : this.heardMs - batch.sent_at * 1000;
    const sighting = (report: Report) => ({
      tag: report.id ? plugin.sentId(report.id) : undefined,
      prompt_tokens: report.prompt_tokens,
      completion_tokens: report.completion_tokens,
      endedMs: report.t_end === null ? this.heardMs : report.t_end * 1000 + clockOffsetMs,
      report,
      engineVersion: batch.engine_version,
    });
    const matches = this.matcher.add(this.unclaimed.splice(0), reports.map(sighting));
    return { accepted: { requests: reports.length, steps: steps.length }, matches };
  }

  evict(): void {
    this.matcher.evict();
  }

  /** A plugin sends in order, and sends again whatever was not acknowledged. */
  private unseen<Item extends { seq: number }>(stream: string, items: Item[]): Item[] {
    const fresh: Item[] = [];
    let highest = this.highestSeq.get(stream) ?? -1;
    for (const item of [...items].sort((a, b) => a.seq - b.seq)) {
      if (item.seq <= highest) continue;
      highest = item.seq;
      fresh.push(item);
    }
    this.highestSeq.set(stream, highest);
    return fresh;
  }
}
