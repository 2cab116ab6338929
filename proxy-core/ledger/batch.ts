import { addKnown } from '../contract/counts';
import type { AttemptRecord, LedgerRow, TokenCounts } from '../contract/ledger';
import { type Dimension, NONE, type Outcome, outcomeOf, outputTokens } from '../contract/usage';
import { addSample } from './histogram';
import { quarterOf } from './spans';
import { type StoredRow, toStored } from './stored-row';
import { emptyTally, type Tally } from './tally';

export type Slice = Record<Dimension | 'client_id', string> & { outcome: Outcome };

/** What a batch adds to one slice in one quarter hour. */
export interface Share {
  slice: Slice;
  quarter: number;
  tally: Tally;
  /** Positions in the batch's rows. */
  rows: number[];
}

export interface BatchContent {
  rows: StoredRow[];
  shares: Share[];
}

type Destination = Pick<LedgerRow, 'backend' | 'backend_model'>;

/**
 * Collects rows and sums them as they come. A request, its outcome and its speed count for the backend that ended it;
 * tokens, cost and failed attempts count for the backend of each attempt.
 */
export class Batch {
  private readonly rows: StoredRow[] = [];
  private readonly shares = new Map<string, Share>();

  get size(): number {
    return this.rows.length;
  }

  get content(): BatchContent {
    return { rows: this.rows, shares: [...this.shares.values()] };
  }

  add(row: LedgerRow): void {
    this.rows.push(toStored(row));
    const outcome = outcomeOf(row);
    const final = this.tallyFor(row, row, outcome);
    final.requests = addKnown(final.requests, 1);
    if (outcome === 'error') final.errors = addKnown(final.errors, 1);
    if (outcome === 'refused') final.refused = addKnown(final.refused, 1);
    if (outcome === 'cancelled') final.cancelled = addKnown(final.cancelled, 1);
    addSample(final.ttft_ms, row.ttft_ms);
    addSample(final.decode_tps, row.decode_tps);
    addSample(final.prefill_tps, row.prefill_tps);

    let unpriced: Tally | undefined;
    let unmeasured: Tally | undefined;
    for (const attempt of row.attempts) {
      const isFinal = attempt.backend === row.backend && attempt.backend_model === row.backend_model;
      const tally = isFinal ? final : this.tallyFor(row, attempt, outcome);
      addAttempt(tally, attempt);
      if (isUnmeasured(attempt)) unmeasured = tally;
      else if (attempt.prompt_tokens !== null && attempt.cost_micros === null) unpriced = tally;
    }
    if (unpriced) unpriced.unpriced = addKnown(unpriced.unpriced, 1);
    if (unmeasured) unmeasured.unmeasured = addKnown(unmeasured.unmeasured, 1);
  }

  private tallyFor(row: LedgerRow, destination: Destination, outcome: Outcome): Tally {
    const quarter = quarterOf(row.ts_ms);
    const backend = destination.backend ?? NONE;
    // Names and keys that were turned away are whatever the caller made up, and must not each make a slice.
    const model = destination.backend_model ?? NONE;
    const client_id = row.attempts.length > 0 ? row.client_id : NONE;
    const { user, client_kind: client } = row;
    const key = `${quarter}\0${backend}\0${user}\0${client}\0${client_id}\0${outcome}\0${model}`;
    let share = this.shares.get(key);
    if (!share) {
      const slice = { backend, model, user: user ?? NONE, client, client_id, outcome };
      share = { slice, quarter, tally: emptyTally(), rows: [] };
      this.shares.set(key, share);
    }
    share.rows.push(this.rows.length - 1);
    return share.tally;
  }
}

function addAttempt(tally: Tally, attempt: AttemptRecord): void {
  addCounts(tally, attempt);
  tally.cost_micros = addKnown(tally.cost_micros, attempt.cost_micros);
  tally.budget_micros = addKnown(tally.budget_micros, attempt.budget_micros);
  if (attempt.outcome === 'failed') tally.failed_attempts = addKnown(tally.failed_attempts, 1);
}

function addCounts(tally: Tally, counts: TokenCounts): void {
  tally.prompt_tokens = addKnown(tally.prompt_tokens, counts.prompt_tokens);
  tally.cached_tokens = addKnown(tally.cached_tokens, counts.cached_tokens);
  tally.cache_write_tokens = addKnown(tally.cache_write_tokens, counts.cache_write_tokens);
  tally.completion_tokens = addKnown(tally.completion_tokens, counts.completion_tokens);
  tally.reasoning_tokens = addKnown(tally.reasoning_tokens, counts.reasoning_tokens);
  tally.extra_output_tokens = addKnown(tally.extra_output_tokens, counts.extra_output_tokens);
  tally.total_tokens = addKnown(tally.total_tokens, addKnown(counts.prompt_tokens, outputTokens(counts)));
  if (counts.cached_tokens !== null) tally.cacheable_tokens = addKnown(tally.cacheable_tokens, counts.prompt_tokens);
}

/** The backend did work and left a count out. An attempt that was turned away used nothing, so nothing is missing. */
function isUnmeasured(attempt: AttemptRecord): boolean {
  if (attempt.endpoint === 'count_tokens' || attempt.outcome === 'skipped') return false;
  if (attempt.outcome === 'failed' && !attempt.produced_output && attempt.prompt_tokens === null) return false;
  return attempt.prompt_tokens === null || attempt.completion_tokens === null;
}
