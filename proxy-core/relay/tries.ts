import { relayHeaders } from '../backends/figures/live-board';
import type { Target } from '../backends/target';
import type { Ask, Conductor } from '../conductor/port';
import { requestedMode } from '../conductor/requested-mode';
import type { AttemptRecord } from '../contract/ledger';
import { type Failure, Refusal } from '../protocols/failure';
import type { ClientRequest } from './client-request';
import type { Exchange } from './exchange';
import type { Caller } from './gate';
import { Itinerary, type Stop } from './itinerary';
import { Meter } from './meter';
import type { Outlet } from './outlet';
import { evadesAllowList, forbidden } from './permission';
import type { Pools } from './pools';
import { type Prepared, prepare } from './prepare';
import type { Router } from './router';
import type { Route } from './routing-table';
import { type Sender, skip } from './sender';
import { tariffOf } from './tariff';

export interface TryServices {
  router: Router;
  sender: Sender;
  pools: Pools;
  conductor: Conductor | null;
}

type Purpose = AttemptRecord['purpose'];

/** Takes one request to its backend and, while that fails before anything was sent, along its itinerary. */
export class Tries {
  constructor(
    private readonly services: TryServices,
    private readonly relay: { askAs(caller: Caller): Ask },
    private readonly exchange: Exchange,
    private readonly request: ClientRequest,
    private readonly outlet: Outlet,
  ) {}

  /** Resolves with the failure that ends the request, if any. */
  async run(route: Route): Promise<Failure | undefined> {
    const { exchange, request } = this;
    const { caller, headers, own } = exchange.arrival;
    const pool =
      route.members && this.services.pools.visit(request.model, route.members, caller, headers, request.body);
    const first = pool?.members[0] ?? route.target;
    exchange.route = pool ? { ...route, target: first } : route;
    const refusal = forbidden(caller, first) ?? evadesAllowList(caller, request.body);
    if (refusal) return refusal;

    let itinerary: Itinerary | undefined;
    for (let stop: Stop | undefined = { target: first, purpose: 'first', waitMs: 0 }; stop; ) {
      if (stop.waitMs > 0) await exchange.wait(stop.waitMs);
      if (exchange.stopped) return exchange.stopped;
      pool?.trying(stop.target);
      const attemptsBefore = exchange.attempts.length;
      const failure = await this.tryOnce(stop.target, stop.purpose);
      const attempt = exchange.attempts[attemptsBefore];
      if (!failure || !attempt) return failure;

      const sent = attempt.outcome !== 'skipped';
      const memberFailed: boolean | undefined = sent && pool?.blames(stop.target, failure);
      if (attempt.delivered || this.outlet.started) return failure;
      if (exchange.stopped || own) return exchange.stopped ?? failure;
      itinerary ??= new Itinerary(pool?.members.slice(1) ?? [], this.fallbacksOf(first), (target) =>
        this.isFree(target),
      );
      stop = sent ? itinerary.afterFailure(stop, failure, memberFailed) : itinerary.afterRefusal(stop, failure);
    }
    return itinerary?.failure;
  }

  private fallbacksOf(target: Target): Target[] {
    // Another model would count other tokens.
    return this.exchange.arrival.endpoint === 'count_tokens' ? [] : this.services.router.fallbacksOf(target);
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
      const made = prepare(arrival, this.requestFor(target), target);
      prepared = made instanceof Promise ? await made : made;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return skip(exchange, { target, endpoint: arrival.endpoint }, purpose, error.failure).failure;
    }
    if (target.kind.figures.liveBoard) Object.assign(prepared.headers, relayHeaders(exchange.id, arrival.caller.name));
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

  private requestFor(target: Target): ClientRequest {
    const { exchange, request } = this;
    const body = this.services.conductor?.withoutTraces(exchange, request.body, target) ?? request.body;
    return body === request.body ? request : { ...request, body };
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
      account: caller.user?.id ?? (caller.name && 'local'),
      clientKind: exchange.clientKind,
      headers,
      target,
      stream: request.stream,
      body: prepared.body,
      clientBody: request.body,
      translated: exchange.arrival.endpoint !== 'chat',
      send: (body, listener) =>
        this.services.sender.send(exchange, prepared, sends++ === 0 ? purpose : 'follow_up', body, listener),
      write: (frames) => {
        for (const frame of frames) written.read(frame, 0);
        this.outlet.write(frames);
      },
      left: exchange.signal,
      ask: this.relay.askAs(caller),
      origin: `${headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${headers.host}`,
      busy: this.services.sender.loadOf(target.backend.id),
      columns: exchange.conductor,
    });
  }
}
