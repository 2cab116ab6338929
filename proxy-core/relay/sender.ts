import type { Fleet } from '../backends/fleet';
import { linkTo } from '../backends/link';
import type { Target } from '../backends/target';
import type { Upstream, UpstreamRequest } from '../backends/upstream';
import type { FrameListener, Sent } from '../conductor/port';
import { costMicros } from '../contract/cost';
import type { AttemptRecord } from '../contract/ledger';
import type { Failure } from '../protocols/failure';
import { sizeOf } from '../protocols/pieces';
import { Attempt } from './attempt';
import type { Budgets } from './budgets';
import type { Exchange } from './exchange';
import { errorText } from './ledger-row';
import { type PluginReports, tagMessage } from './tagging';
import { type Tariff, tariffOf } from './tariff';

/** What is the same for every request that one try makes of its backend. */
export type Destination = Pick<UpstreamRequest, 'path' | 'headers'> & Pick<Attempt, 'target' | 'endpoint'>;

const INTERRUPTED: Failure = { status: 499, code: 'interrupted', message: 'It gave way to another request.' };

/** Sends attempts within each backend's cap and budget, and accounts for them. */
export class Sender {
  private readonly inflight = new Map<string, number>();
  /** By backend, the work in the background that the next request there will end. */
  private readonly yielding = new Map<string, { exchange: Exchange; ended: Promise<void> }>();

  constructor(
    private readonly upstream: Upstream,
    private readonly fleet: Fleet,
    private readonly budgets: Budgets,
    private readonly reports: PluginReports,
  ) {}

  async send(
    exchange: Exchange,
    destination: Destination,
    purpose: AttemptRecord['purpose'],
    body: readonly Buffer[],
    listener: FrameListener,
  ): Promise<Sent> {
    const { target, endpoint, path, headers } = destination;
    const { backend } = target;
    const background = this.yielding.get(backend.id);
    background?.exchange.stop(INTERRUPTED);
    if (background) await background.ended;
    const tariff = tariffOf(target, endpoint, exchange.arrivedMs);
    const admitted =
      exchange.stopped ?? this.unavailable(target) ?? this.budgets.reserve(exchange, target, tariff, sizeOf(body));
    if (admitted && 'status' in admitted) return skip(exchange, destination, purpose, admitted);

    const attempt = new Attempt(exchange, target, endpoint, purpose);
    exchange.attempts.push(attempt);
    const { origin, timeouts } = linkTo(backend);
    // Beside others to this backend, an early write would cost them more time than it saves this one.
    attempt.hurries = !this.inflight.get(backend.id);
    this.count(backend.id, 1);
    const message = { origin, path, method: 'POST' as const, headers, body, timeouts };
    tagMessage(exchange, attempt, message, this.reports);
    const ended = attempt.run(this.upstream, message, listener);
    if (exchange.arrival.yields) this.yielding.set(backend.id, { exchange, ended });
    await ended;
    if (exchange.arrival.yields) this.yielding.delete(backend.id);
    this.count(backend.id, -1);

    const promptTokens = attempt.meter.counts.prompt_tokens ?? 0;
    const record = recordOf(exchange, attempt, tariffOf(target, endpoint, exchange.arrivedMs, promptTokens));
    // A tier or a search without a price leaves the cost unknown, and a budget then counts the tokens alone.
    const known = record.cost_micros ?? costMicros({ ...record, extras: undefined }, record.rates);
    record.budget_micros = known ?? (attempt.billable ? (admitted?.micros ?? 0) : 0);
    this.budgets.charge(exchange, target, record.budget_micros, admitted);
    const seemsUp = attempt.outcome === 'ok';
    const seemsDown = attempt.outcome === 'failed' && !attempt.answer;
    if (this.fleet.health(backend.id).state === 'down' ? seemsUp : seemsDown) this.fleet.recheck(backend.id);
    return { failure: attempt.failure, delivered: attempt.delivered, attempt: record };
  }

  /** A function of its own, so that whoever keeps it does not keep a request alive. */
  loadOf(backendId: string): () => number {
    return () => this.inflight.get(backendId) ?? 0;
  }

  private count(backendId: string, change: number): void {
    this.inflight.set(backendId, (this.inflight.get(backendId) ?? 0) + change);
  }

  private unavailable({ backend }: Target): Failure | undefined {
    if (backend.key_locked) {
      const message = `The key of "${backend.id}" is locked: unlock the keychain and start again, or type the key in anew.`;
      return { status: 503, code: 'key_locked', message };
    }
    if (backend.max_inflight !== null && (this.inflight.get(backend.id) ?? 0) >= backend.max_inflight) {
      const message = `"${backend.id}" is at its cap of ${backend.max_inflight} running requests (max_inflight).`;
      return { status: 503, code: 'max_inflight', message, retryAfterSeconds: 1 };
    }
    return undefined;
  }
}

/** Notes on the row that a backend was passed over, and why. */
export function skip(
  exchange: Exchange,
  { target, endpoint }: Pick<Destination, 'target' | 'endpoint'>,
  purpose: AttemptRecord['purpose'],
  failure: Failure,
): Sent {
  const attempt = new Attempt(exchange, target, endpoint, purpose);
  attempt.outcome = 'skipped';
  attempt.failure = failure;
  exchange.attempts.push(attempt);
  return { failure, delivered: false, attempt: recordOf(exchange, attempt, undefined) };
}

function recordOf(exchange: Exchange, attempt: Attempt, tariff: Tariff | undefined): AttemptRecord {
  const { target, meter, failure } = attempt;
  const { counts } = meter;
  attempt.record = Object.assign(
    {
      purpose: attempt.purpose,
      backend: target.backend.id,
      backend_kind: target.kind.id,
      backend_model: target.model,
      endpoint: attempt.endpoint,
      outcome: attempt.outcome ?? 'abandoned',
      upstream_status: attempt.answer?.status ?? null,
      error_type: errorText(failure?.code),
      error_message: errorText(failure?.message),
      started_ms: Math.round(attempt.startedAt - exchange.arrivedAt),
      duration_ms: Math.round(performance.now() - attempt.startedAt),
      produced_output: meter.outputFrames > 0,
      rates: tariff?.rates ?? null,
      offpeak: tariff?.offpeak ?? false,
      cost_micros: costMicros(counts, tariff?.rates ?? null),
      budget_micros: 0,
    },
    counts,
  );
  return attempt.record;
}
