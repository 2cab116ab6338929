import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Target } from '../backends/target';
import type { ConductorColumns } from '../conductor/port';
import type { Endpoint } from '../contract/kind';
import type { Failure } from '../protocols/failure';
import type { Attempt } from './attempt';
import { clientKindOf } from './client-kind';
import type { ClientRequest } from './client-request';
import type { Caller } from './gate';
import type { Meter } from './meter';
import type { Reply } from './reply';
import { requestId } from './request-id';
import type { Route } from './routing-table';

export interface Arrival {
  endpoint: Endpoint;
  caller: Caller;
  headers: IncomingHttpHeaders;
  reply: Reply;
  /** Added to whatever is answered. */
  replyHeaders: OutgoingHttpHeaders;
  /** A request of the app's own, which is tried once and never conducted. */
  own?: true;
  /** The ledger's name for the sender of such a request. */
  clientKind?: string;
  /** Work in the background, which ends when its backend gets another request. */
  yields?: boolean;
}

export const CLIENT_LEFT: Failure = { status: 499, code: 'client_left', message: 'The client closed the connection.' };

/** One request, from its arrival to its ledger row. The stages fill it in as they go. */
export class Exchange {
  readonly arrivedMs = Date.now();
  readonly id = requestId(this.arrivedMs);
  /** On the monotonic clock, which times every duration. */
  readonly arrivedAt = performance.now();
  readonly attempts: Attempt[] = [];
  readonly conductor: ConductorColumns = {
    profile: null,
    profile_version: null,
    conductor_mode: 'off',
    conductor_acts: 0,
    conductor_hidden_tokens: null,
    conductor_acted: false,
  };
  request: ClientRequest | undefined;
  route: Route | undefined;
  /** Where the request is going now, or went last. */
  target: Target | undefined;
  notes: string[] = [];
  /** What the conductor let through to the client, which differs from the last attempt's answer once it acts. */
  conducted: Meter | undefined;
  /** Set once the client has left, or the request was cancelled. */
  stopped: Failure | undefined;
  /** Whatever the request is waiting for puts its way of giving up here. */
  onStop: ((reason: Failure) => void) | undefined;

  private stopping: AbortController | undefined;

  constructor(readonly arrival: Arrival) {}

  get clientKind(): string {
    return this.arrival.clientKind ?? clientKindOf(this.arrival.headers, this.request?.body);
  }

  /** Made on first use, since the plain relay has no need of it. */
  get signal(): AbortSignal {
    this.stopping ??= new AbortController();
    if (this.stopped) this.stopping.abort();
    return this.stopping.signal;
  }

  stop(reason: Failure): void {
    if (this.stopped) return;
    this.stopped = reason;
    this.onStop?.(reason);
    this.stopping?.abort();
  }

  /** Ends early when the request is stopped. */
  wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.onStop = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
