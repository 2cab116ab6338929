import type { LedgerRow, LedgerSink } from '../contract/ledger';
import { type Failure, toFailure } from '../protocols/failure';
import { clientKindOf } from './client-kind';
import { readClientRequest } from './client-request';
import { Exchange } from './exchange';
import type { Caller } from './gate';
import { ledgerRowOf } from './ledger-row';
import { Outlet } from './outlet';
import { KeptReply } from './reply';
import type { RunningRequests } from './running';
import { Tries, type TryServices } from './tries';

export interface RelayServices extends TryServices {
  ledger: LedgerSink;
  running: RunningRequests;
}

/** The way of a request once the gate has seen it: read, route, try, answer, record. */
export class Relay {
  constructor(private readonly services: RelayServices) {}

  /** `body` rejects with the `Refusal` of a request that was turned away. Every request ends in exactly one row. */
  async serve(exchange: Exchange, body: Promise<Buffer>): Promise<LedgerRow> {
    const { router, running, ledger } = this.services;
    const { endpoint, headers } = exchange.arrival;
    const outlet = new Outlet(exchange);
    let bytes: Buffer | undefined;
    let failure: Failure | undefined;
    running.add(exchange);
    try {
      bytes = await body;
      exchange.clientKind ||= clientKindOf(headers, bytes);
      const request = readClientRequest(endpoint, bytes);
      exchange.request = request;
      exchange.route = router.resolve(request.model) ?? (await router.resolveAfterDiscovery(request.model));
      failure = await new Tries(this.services, exchange, request, outlet).run(exchange.route.target);
    } catch (error) {
      exchange.clientKind ||= clientKindOf(headers);
      failure = exchange.stopped ?? toFailure(error);
    }
    outlet.end(failure);
    running.remove(exchange);
    const row = ledgerRowOf(exchange, outlet.status, failure);
    ledger.record(row);
    return row;
  }

  /** A chat request of the app's own. It is routed, admitted and recorded like any other, and never conducted. */
  async ask(caller: Caller, clientKind: string, request: object): Promise<{ row: LedgerRow; text: string }> {
    const reply = new KeptReply();
    const exchange = new Exchange({
      endpoint: 'chat',
      caller,
      headers: { 'x-tandem': 'raw' },
      reply,
      replyHeaders: {},
    });
    exchange.clientKind = clientKind;
    const row = await this.serve(exchange, Promise.resolve(Buffer.from(JSON.stringify(request))));
    return { row, text: reply.text };
  }
}
