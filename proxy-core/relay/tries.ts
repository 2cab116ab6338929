import type { Target } from '../backends/target';
import type { Ask, Conductor } from '../conductor/port';
import { requestedMode } from '../conductor/requested-mode';
import type { AttemptRecord } from '../contract/ledger';
import { type Failure, Refusal } from '../protocols/failure';
import { BUDGET_CODES } from './budgets';
import type { ClientRequest } from './client-request';
import type { Exchange } from './exchange';
import type { Caller } from './gate';
import { Meter } from './meter';
import type { Outlet } from './outlet';
import { forbidden } from './permission';
import { type Prepared, prepare } from './prepare';
import { deservesFallback, MAX_TRIES, retryDelayMs } from './retry-policy';
import type { Router } from './router';
import { type Sender, skip } from './sender';
import { tariffOf } from './tariff';

export interface TryServices {
  router: Router;
  sender: Sender;
  conductor: Conductor | null;
}

type Purpose = AttemptRecord['purpose'];

/** Takes one request to its backend, then to each fallback, then back again after a wait. */
export class Tries {
  constructor(
    private readonly services: TryServices,
    private readonly relay: { askAs(caller: Caller): Ask },
    private readonly exchange: Exchange,
    private readonly request: ClientRequest,
    private readonly outlet: Outlet,
  ) {}

  /** Resolves with the failure that ends the request, if any. */
  async run(first: Target): Promise<Failure | undefined> {
    const { exchange } = this;
    const refusal = forbidden(exchange.arrival.caller, first);
    if (refusal) return refusal;

    let next: [Target, Purpose] | undefined = [first, 'first'];
    let fallbacks: Target[] | undefined;
    let firstRefusal: Failure | undefined;
    let lastSent: { target: Target; failure: Failure } | undefined;
    let sent = 0;
    let retries = 0;

    while (next) {
      const [target, purpose]: [Target, Purpose] = next;
      const attemptsBefore = exchange.attempts.length;
      const failure = await this.tryOnce(target, purpose);
      const attempt = exchange.attempts[attemptsBefore];
      if (!failure || !attempt || attempt.delivered || this.outlet.started) return failure;
      if (exchange.stopped || exchange.arrival.own) return exchange.stopped ?? failure;

      fallbacks ??= exchange.arrival.endpoint === 'count_tokens' ? [] : this.services.router.fallbacksOf(first);
      if (attempt.outcome === 'skipped') {
        if (purpose === 'retry') break;
        firstRefusal ??= failure;
        if (BUDGET_CODES.includes(failure.code)) fallbacks = fallbacks.filter((other) => this.isFree(other));
      } else {
        sent += 1;
        lastSent = { target, failure };
        if (sent === MAX_TRIES || !deservesFallback(failure)) break;
      }

      const fallback = fallbacks.shift();
      next = fallback && [fallback, 'fallback'];
      if (next || !lastSent) continue;
      const delay = retryDelayMs(lastSent.failure, retries++);
      if (delay === undefined) break;
      await exchange.wait(delay);
      if (exchange.stopped) return exchange.stopped;
      next = [lastSent.target, 'retry'];
    }
    return lastSent?.failure ?? firstRefusal;
  }

  private isFree(target: Target): boolean {
    return tariffOf(target, this.exchange.arrival.endpoint, this.exchange.arrivedMs).free;
  }

  private async tryOnce(target: Target, purpose: Purpose): Promise<Failure | undefined> {
    const { exchange, outlet } = this;
    const { arrival } = exchange;
    let prepared: Prepared;
    try {
      const refusal = purpose === 'fallback' && forbidden(arrival.caller, target);
      if (refusal) throw new Refusal(refusal);
      prepared = prepare(arrival, this.request, target);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return skip(exchange, { target, endpoint: arrival.endpoint }, purpose, error.failure).failure;
    }
    exchange.target = target;
    exchange.notes = prepared.notes;
    outlet.use(prepared.wording);

    const { conductor, sender } = this.services;
    const conducted = prepared.endpoint === 'chat' && target.backend.harness !== 'off' && !arrival.own;
    if (conductor && conducted && requestedMode(arrival.headers) !== 'off')
      return this.conduct(conductor, prepared, purpose);
    const sent = await sender.send(exchange, prepared, purpose, prepared.body, (frames) => void outlet.write(frames));
    return sent.failure;
  }

  private conduct(conductor: Conductor, prepared: Prepared, purpose: Purpose): Promise<Failure | undefined> {
    const { exchange, request } = this;
    const { target } = prepared;
    const { caller, headers } = exchange.arrival;
    const written = new Meter();
    exchange.conducted = written;
    let sends = 0;
    return conductor.conduct({
      requestId: exchange.id,
      user: caller.name,
      clientKind: exchange.clientKind,
      headers,
      target,
      stream: request.stream,
      body: prepared.body,
      clientBody: request.body.bytes,
      translated: exchange.arrival.endpoint !== 'chat',
      send: (body, listener) =>
        this.services.sender.send(exchange, prepared, sends++ === 0 ? purpose : 'follow_up', body, listener),
      write: (frames) => {
        for (const frame of frames) written.read(frame, 0);
        this.outlet.write(frames);
      },
      ask: this.relay.askAs(caller),
      origin: `${headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${headers.host}`,
      busy: this.services.sender.loadOf(target.backend.id),
      columns: exchange.conductor,
    });
  }
}
