import { setTimeout as sleep } from 'node:timers/promises';
import type { RunningRequest } from '../contract/live';
import type { Exchange } from './exchange';

const CANCELLED = { status: 499, code: 'cancelled', message: 'The request was cancelled in Tandem Dash.' };
const SHUT_DOWN = { status: 503, code: 'shutting_down', message: 'Tandem Dash is shutting down.' };
const DRAIN_POLL_MS = 20;
const STOP_PATIENCE_MS = 1000;

/** The requests that have arrived and not yet ended. */
export class RunningRequests {
  // Not a Set: V8 keeps a Set's outgrown tables, with all that was in them, until a full collection.
  private readonly exchanges: Exchange[] = [];

  constructor(private readonly onChange: () => void) {}

  get count(): number {
    return this.exchanges.length;
  }

  [Symbol.iterator](): Iterator<Exchange> {
    return this.exchanges.values();
  }

  add(exchange: Exchange): void {
    this.exchanges.push(exchange);
    this.onChange();
  }

  remove(exchange: Exchange): void {
    this.exchanges.splice(this.exchanges.indexOf(exchange), 1);
    this.onChange();
  }

  /** Newest first. */
  list(): RunningRequest[] {
    return [...this.exchanges].reverse().map(describe);
  }

  cancel(requestId: string): boolean {
    const exchange = this.exchanges.find(({ id }) => id === requestId);
    exchange?.stop(CANCELLED);
    return exchange !== undefined;
  }

  /** Gives running requests a while to end, then ends the rest properly, so that each gets its row. */
  async drain(patienceMs: number): Promise<void> {
    await this.emptied(patienceMs);
    for (const exchange of [...this.exchanges]) exchange.stop(SHUT_DOWN);
    await this.emptied(STOP_PATIENCE_MS);
  }

  private async emptied(withinMs: number): Promise<void> {
    for (let waited = 0; this.count > 0 && waited < withinMs; waited += DRAIN_POLL_MS) await sleep(DRAIN_POLL_MS);
  }
}

export function describe(exchange: Exchange): RunningRequest {
  const { arrival, request, attempts } = exchange;
  const firstOutputAt = attempts.find(({ meter }) => meter.outputFrames > 0)?.meter.firstOutputAt;
  return {
    request_id: exchange.id,
    ts_ms: exchange.arrivedMs,
    model: request?.model ?? null,
    endpoint: arrival.endpoint,
    stream: request?.stream ?? false,
    user: arrival.caller.name,
    client_kind: exchange.clientKind,
    backend: exchange.target?.backend.id ?? null,
    state: attempts.at(-1)?.meter.state ?? 'waiting',
    ttft_ms: firstOutputAt === undefined ? null : Math.round(firstOutputAt - exchange.arrivedAt),
    frames: attempts.reduce((sum, { meter }) => sum + meter.outputFrames, 0),
  };
}
