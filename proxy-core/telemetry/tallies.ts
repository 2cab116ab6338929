import { addKnown } from '../contract/counts';
import type { AttemptRecord, LedgerRow } from '../contract/ledger';
import { outcomeOf, outputTokens } from '../contract/usage';
import type { Router } from '../relay/router';

/** Clients choose model ids, so only this many listed ones get series of their own. */
export const MAX_MODELS = 200;
const OTHER_MODEL = 'other';

/** In seconds. */
const WAITS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600];
const TOKEN_GAPS = [0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 1];
const OVERHEADS = [0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25];

export class Histogram {
  /** One more than the bounds, and not cumulative. */
  readonly counts: number[];
  sum = 0;

  constructor(readonly bounds: readonly number[]) {
    this.counts = [0, ...bounds.map(() => 0)];
  }

  addMs(ms: number | null): void {
    if (ms === null) return;
    const seconds = ms / 1000;
    let bucket = 0;
    while (seconds > (this.bounds[bucket] ?? seconds)) bucket += 1;
    this.counts[bucket] = (this.counts[bucket] ?? 0) + 1;
    this.sum += seconds;
  }
}

type Counts = Record<string, number>;

/** One model on one backend, since the start. A sum stays null until something has been measured. */
export class Tally {
  /** By endpoint, then by outcome. */
  readonly requests: Record<string, Counts> = {};
  /** By outcome. */
  readonly attempts: Counts = {};
  input: number | null = null;
  cached: number | null = null;
  cacheWrite: number | null = null;
  output: number | null = null;
  reasoning: number | null = null;
  costMicros: number | null = null;
  unmeasured = 0;
  unpriced = 0;
  readonly duration = new Histogram(WAITS);
  readonly firstToken = new Histogram(WAITS);
  readonly perToken = new Histogram(TOKEN_GAPS);
  readonly overhead = new Histogram(OVERHEADS);

  constructor(readonly labels: { backend: string; model: string }) {}

  addRequest(row: LedgerRow): void {
    const outcome = outcomeOf(row);
    const outcomes = this.requests[row.endpoint] ?? {};
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    this.requests[row.endpoint] = outcomes;
    if (outcome !== 'refused') this.duration.addMs(row.total_ms);
    this.firstToken.addMs(row.ttft_ms);
    this.perToken.addMs(row.decode_tps ? 1000 / row.decode_tps : null);
    this.overhead.addMs(row.proxy_ms);
  }

  addAttempt(attempt: AttemptRecord): void {
    this.attempts[attempt.outcome] = (this.attempts[attempt.outcome] ?? 0) + 1;
    this.input = addKnown(this.input, attempt.prompt_tokens);
    this.cached = addKnown(this.cached, attempt.cached_tokens);
    this.cacheWrite = addKnown(this.cacheWrite, attempt.cache_write_tokens);
    this.output = addKnown(this.output, outputTokens(attempt));
    this.reasoning = addKnown(this.reasoning, attempt.reasoning_tokens);
    this.costMicros = addKnown(this.costMicros, attempt.cost_micros);
    if (attempt.produced_output && attempt.completion_tokens === null) this.unmeasured += 1;
    else if (attempt.prompt_tokens !== null && attempt.cost_micros === null) this.unpriced += 1;
  }
}

/** The running totals behind `/metrics`. Plain numbers, since the library's counters hash their labels at each use. */
export class Tallies {
  readonly all: Tally[] = [];
  private readonly byBackend = new Map<string, Map<string, Tally>>();

  constructor(private readonly router: Pick<Router, 'listedAs'>) {}

  add(row: LedgerRow): void {
    this.of(row.backend ?? '', row.backend_model ?? '').addRequest(row);
    for (const attempt of row.attempts) this.of(attempt.backend, attempt.backend_model).addAttempt(attempt);
  }

  private of(backend: string, asked: string): Tally {
    const models = this.byBackend.get(backend) ?? new Map<string, Tally>();
    const known = models.get(asked);
    if (known) return known;
    const model = this.all.length < MAX_MODELS && this.router.listedAs(backend, asked) !== null ? asked : OTHER_MODEL;
    const tally = models.get(model) ?? new Tally({ backend, model });
    if (!models.has(model)) this.all.push(tally);
    this.byBackend.set(backend, models.set(model, tally));
    return tally;
  }
}
