import { readJsonPage } from '../backends/figures/pages';
import { kindOf } from '../backends/kinds';
import type { PluginFacts } from '../backends/kinds/launch';
import { linkTo } from '../backends/link';
import type { Upstream } from '../backends/upstream';
import type { Backend, ConfigSource } from '../contract/config';
import type { LedgerRow } from '../contract/ledger';
import type { Ledger } from '../ledger/ledger';
import { asArray, asCount } from '../protocols/json';
import type { Budgets } from '../relay/budgets';
import type { Exchange } from '../relay/exchange';
import type { PluginReports } from '../relay/tagging';
import { batchSchema, type PluginBatch, type Receipt } from './batch';
import { Feed, type FeedMatch, type OpenRow, type PluginFigures } from './feed';
import { joinedRow } from './joined-row';

const POLL_AFTER_PUSH_MS = 25_000;
const POLL_EVERY_MS = 2000;
/** Most engines have no such page. */
const POLL_AFTER_FAILURE_MS = 60_000;

export interface CollectorOptions {
  config: ConfigSource;
  upstream: Upstream;
  ledger: Ledger;
  budgets: Budgets;
  onRevised(): void;
}

/** Takes in what the engines' plugins report, and brings the ledger and the budgets in line with it. */
export class Collector implements PluginReports {
  private readonly feeds = new Map<string, Feed>();
  private readonly pollDueMs = new WeakMap<Feed, number>();
  private readonly timer = setInterval(() => this.tick(), POLL_EVERY_MS).unref();

  constructor(private readonly options: CollectorOptions) {}

  isReporting(backendId: string): boolean {
    return this.feeds.get(backendId)?.isReporting ?? false;
  }

  /** Null while no plugin reports. */
  figures(backendId: string): PluginFigures | null {
    return this.feeds.get(backendId)?.figures ?? null;
  }

  expect(exchange: Exchange, recorded: LedgerRow): void {
    let row: OpenRow | undefined;
    for (const [index, { target, tag, billable, record }] of exchange.attempts.entries()) {
      if (!target.kind.plugin || !billable || !record || hasSeveralSequences(exchange)) continue;
      row ??= { recorded, joins: new Map() };
      const { prompt_tokens, completion_tokens } = record;
      const endedMs = recorded.ts_ms + record.started_ms + record.duration_ms;
      this.revise(this.feedOf(record.backend).expect({ row, index, tag, prompt_tokens, completion_tokens, endedMs }));
    }
  }

  pushed(backendId: string, plugin: PluginFacts, batch: PluginBatch): Receipt {
    const feed = this.feedOf(backendId);
    this.pollDueMs.set(feed, Date.now() + POLL_AFTER_PUSH_MS);
    const { accepted, matches } = feed.receive(batch, plugin);
    this.revise(matches);
    return { accepted, joined: matches.length };
  }

  close(): void {
    clearInterval(this.timer);
  }

  private feedOf(backendId: string): Feed {
    let feed = this.feeds.get(backendId);
    if (!feed) {
      feed = new Feed();
      this.feeds.set(backendId, feed);
      this.pollDueMs.set(feed, Date.now() + POLL_AFTER_PUSH_MS);
    }
    return feed;
  }

  private revise(matches: FeedMatch[]): void {
    if (matches.length === 0) return;
    const { ledger, budgets, onRevised } = this.options;
    const rows = matches.map(({ attempt: { row, index }, report: { report, engineVersion }, kind }) => {
      const joined = joinedRow(row.recorded, row.joins.set(index, { report, kind, engineVersion }));
      const [before, after] = [row.recorded.attempts[index], joined.attempts[index]];
      if (before && after) budgets.correct(joined, after.backend, after.budget_micros - before.budget_micros);
      return joined;
    });
    // The ledger shows its own trouble, and the rows stay as they were measured.
    ledger.write('reviseRequests', rows).then(onRevised, () => {});
  }

  private tick(): void {
    for (const [id, feed] of this.feeds) {
      feed.evict();
      const backend = this.options.config.snapshot.backends.find((candidate) => candidate.id === id);
      if (!backend) this.feeds.delete(id);
      else if (backend.enabled && Date.now() >= (this.pollDueMs.get(feed) ?? 0)) void this.poll(backend, feed);
    }
  }

  private async poll(backend: Backend, feed: Feed): Promise<void> {
    const { plugin } = kindOf(backend.kind);
    if (!plugin?.statsRoute) return;
    this.pollDueMs.set(feed, Date.now() + POLL_AFTER_FAILURE_MS);
    const page = await readJsonPage(this.options.upstream, linkTo(backend), plugin.statsRoute).catch(() => null);
    const { data: batch } = batchSchema.safeParse(page);
    if (!batch) return;
    this.pollDueMs.set(feed, Date.now());
    this.revise(feed.receive(batch, plugin).matches);
  }
}

/** An engine reports each choice and each prompt apart, and no one of those reports tells of the whole request. */
function hasSeveralSequences({ request, arrival }: Exchange): boolean {
  const isList = arrival.endpoint === 'completions' && request?.body.raw('prompt')?.toString('latin1', 0, 1) === '[';
  const prompt = isList ? asArray(request.body.value('prompt')) : [];
  const severalPrompts = prompt.length > 1 && typeof prompt[0] !== 'number';
  return severalPrompts || (asCount(request?.body.value('n')) ?? 1) > 1;
}
