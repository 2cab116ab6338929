import type { Clock } from '../base/clock';
import { tuneV8 } from '../base/tune-v8';
import type { Ask } from '../conductor/port';
import type { LedgerRow, LedgerSink } from '../contract/ledger';
import { type Failure, toFailure } from '../protocols/failure';
import { JsonBody } from '../protocols/json-body';
import { stringifyExact } from '../protocols/pivot/exact-json';
import { readClientRequest } from './client-request';
import { Exchange } from './exchange';
import type { Caller } from './gate';
import { ledgerRowOf } from './ledger-row';
import { Outlet } from './outlet';
import { KeptReply } from './reply';
import type { RunningRequests } from './running';
import type { PluginReports } from './tagging';
import { Tries, type TryServices } from './tries';

export interface RelayServices extends TryServices {
  clock: Clock;
  ledger: LedgerSink;
  running: RunningRequests;
  reports: PluginReports;
  /** Sees each request as it ends, and may add a note to its row. Never throws. */
  observer: { ended(exchange: Exchange, row: LedgerRow): void };
}

const GAVE_UP = { status: 499, code: 'cancelled', message: 'The answer was no longer needed, or came too late.' };

/** The way of a request once the gate has seen it: read, route, try, answer, record. */
export class Relay {
  constructor(private readonly services: RelayServices) {}

  /** `body` rejects with the `Refusal` of a request that was turned away. Every request ends in exactly one row. */
  async serve(exchange: Exchange, body: Promise<JsonBody>): Promise<LedgerRow> {
    const { router, running, ledger, observer, clock } = this.services;
    const outlet = new Outlet(exchange, clock);
    let failure: Failure | undefined;
    running.add(exchange);
    try {
      const request = readClientRequest(exchange.arrival.endpoint, await body);
      exchange.request = request;
      const route = router.resolve(request.model) ?? (await router.resolveAfterDiscovery(request.model));
      failure = await new Tries(this.services, this, exchange, request, outlet).run(route);
    } catch (error) {
      failure = exchange.stopped ?? toFailure(error);
    }
    outlet.end(failure);
    running.remove(exchange);
    const row = ledgerRowOf(exchange, outlet.status, failure);
    observer.ended(exchange, row);
    ledger.record(row);
    this.services.reports.expect(exchange, row);
    tuneV8();
    return row;
  }

  /** The way to send requests of the app's own on a caller's behalf. */
  askAs(caller: Caller): Ask {
    return async (clientKind, request, signal, options) => {
      const reply = new KeptReply();
      const exchange = new Exchange({
        endpoint: 'chat',
        caller,
        headers: {},
        reply,
        replyHeaders: {},
        own: true,
        clientKind,
        ...options,
      });
      const giveUp = (): void => exchange.stop(GAVE_UP);
      if (signal?.aborted) giveUp();
      signal?.addEventListener('abort', giveUp);
      const body = Promise.resolve(Buffer.from(stringifyExact(request))).then(JsonBody.parse);
      const row = await this.serve(exchange, body);
      signal?.removeEventListener('abort', giveUp);
      return { row, text: reply.text };
    };
  }
}
