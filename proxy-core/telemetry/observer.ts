import type { Fleet } from '../backends/fleet';
import type { LedgerRow } from '../contract/ledger';
import type { Exchange } from '../relay/exchange';
import type { Router } from '../relay/router';
import { Activity } from './activity';
import { Overflows } from './overflows';
import { Tallies } from './tallies';

export type EndListener = (exchange: Exchange, row: LedgerRow) => void;

/** Sees each request as it ends. All the work that telemetry asks of an unwatched relay is here. */
export class Observer {
  readonly activity = new Activity();
  readonly tallies: Tallies;
  readonly overflows: Overflows;
  /** The tracer if there is one, and the Parallel view once it has been opened. */
  readonly listeners: EndListener[] = [];

  constructor(fleet: Fleet, router: Router) {
    this.tallies = new Tallies(router);
    this.overflows = new Overflows(fleet);
  }

  ended(exchange: Exchange, row: LedgerRow): void {
    try {
      this.activity.ended(row, exchange.attempts, exchange.arrivedAt + row.total_ms);
      this.tallies.add(row);
      this.overflows.check(exchange, row);
      for (const listener of this.listeners) listener(exchange, row);
    } catch (error) {
      // The request's row must reach the ledger all the same.
      console.error('Telemetry missed a request.', error);
    }
  }
}
