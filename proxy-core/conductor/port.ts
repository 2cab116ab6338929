import type { IncomingHttpHeaders } from 'node:http';
import type { Target } from '../backends/target';
import type { Endpoint } from '../contract/kind';
import type { AttemptRecord, LedgerRow } from '../contract/ledger';
import type { Frame } from '../protocols/events';
import type { Failure } from '../protocols/failure';
import type { JsonBody } from '../protocols/json-body';

/** How one request to the backend ended. */
export interface Sent {
  /** Undefined when the answer ended properly or was cut. */
  failure: Failure | undefined;
  /** Whether any frame was delivered. Until one is, a failure may still be retried or fall back. */
  delivered: boolean;
  /** Its outcome, counts and cost, as the request's row will hold them. */
  attempt: AttemptRecord;
}

/** Receives the frames of one read. Returning `cut` closes the upstream at once. */
export type FrameListener = (frames: readonly Frame[]) => 'cut' | undefined;

export type ConductorColumns = Pick<
  LedgerRow,
  'profile' | 'profile_version' | 'conductor_mode' | 'conductor_acts' | 'conductor_hidden_tokens' | 'conductor_acted'
>;

export interface Asked {
  /** `error_type` is null when the answer is good. */
  row: LedgerRow;
  /** The answer's JSON, or an error's. */
  text: string;
}

/**
 * A chat request of the app's own, not streamed. It is routed by its `model`, admitted and recorded like any other,
 * as a row of the client `clientKind`; it is tried once, and never conducted. One that `yields` ends as
 * `interrupted` as soon as its backend gets another request. Never rejects.
 */
export type Ask = (
  clientKind: string,
  request: object,
  signal?: AbortSignal,
  options?: { yields: boolean },
) => Promise<Asked>;

/** One attempt at a chat turn, as the relay hands it over. Messages and Responses arrive already translated. */
export interface Turn<Body = Buffer> {
  requestId: string;
  user: string | null;
  /** The id of the user's key, `local`, or null for a stranger. Unlike `user`, which is a label, it is unique. */
  account: string | null;
  clientKind: string;
  headers: IncomingHttpHeaders;
  target: Target;
  stream: boolean;
  /** The chat request, ready to send. */
  body: Body;
  /** The client's own request, in its own protocol. */
  clientBody: JsonBody;
  /** Whether the relay encodes the frames' events again. If not, the client gets their bytes. */
  translated: boolean;
  /**
   * Sends through the relay's own admission, timeouts and meter, and never rejects. Every call after the first is
   * recorded as a follow-up. Once the client has left, it fails with status 499 and sends nothing.
   */
  send(body: Body, listener: FrameListener): Promise<Sent>;
  /** Takes chat frames. It drops a usage-only frame that the client did not ask for, and ends in the client's protocol. */
  write(frames: readonly Frame[]): void;
  /** Aborts when the client leaves, or the request is cancelled. */
  left: AbortSignal;
  /** Charged to the same user. It may be kept and used after the turn. */
  ask: Ask;
  /** The proxy's address as this client wrote it. */
  origin: string;
  /** How many requests the backend has from us just now. It may be kept and used after the turn. */
  busy(): number;
  /** Set these for the request's row. */
  columns: ConductorColumns;
}

/** The relay keeps a body in the pieces in which it arrived. */
export type RelayedTurn = Turn<readonly Buffer[]>;

/** Who sent a request, and to which route. */
export interface Source {
  arrival: { endpoint: Endpoint; headers: IncomingHttpHeaders };
  clientKind: string;
}

export interface Conductor {
  /** Called for every try, with the client's own body. The same body, unless it holds something of the conductor's that must not go there. */
  withoutTraces(source: Source, body: JsonBody, target: Target): JsonBody;
  /**
   * Called only for a backend whose mode is not off. Resolves when the turn is settled, with the failure that
   * should end it, if any; it never rejects. If the first request fails undelivered, write nothing and return that
   * failure, so that the relay can retry or fall back.
   */
  conduct(turn: RelayedTurn): Promise<Failure | undefined>;
}
