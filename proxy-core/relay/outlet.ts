import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { Alarm, type Clock } from '../base/clock';
import { ENDPOINT_FACTS, isLastFrame } from '../protocols/endpoints';
import { errorBody, errorFrames, isContextOverflow, type WireProtocol, wordedForClient } from '../protocols/errors';
import type { Frame } from '../protocols/events';
import type { Failure } from '../protocols/failure';
import type { Attempt } from './attempt';
import type { Exchange } from './exchange';
import type { WholeBody } from './reply';

/** Turns one try's frames into what the client reads. Each method returns what to send, which may be empty. */
export interface Wording {
  /** Whether the client gets a stream, given whether the backend sent one. */
  streams(upstreamStreams: boolean): boolean;
  frames(frames: readonly Frame[]): Buffer | string;
  heartbeat(): string;
  end(failure: Failure | undefined): string;
  whole(frames: readonly Frame[]): WholeBody;
  /** The backend's own error body, if it will do for this client. */
  errorBody(frame: Frame, failure: Failure): Buffer | undefined;
}

/** Late, so that ordinary errors keep their HTTP status; the least patient client gives up at 240 s. */
const FIRST_HEARTBEAT_MS = 200_000;
const NEXT_HEARTBEAT_MS = 10_000;

const PASSED_HEADER =
  /^(retry-after(-ms)?|x-should-retry|(x-)?request-id|x-generation-id|openai-processing-ms|(x|anthropic)-ratelimit-.*)$/;
/** Refusals that a client's own retries cannot cure. */
const FINAL_CODES = new Set(['backend_disabled', 'key_locked', 'budget_exhausted']);

/** Writes one request's answer to its client, and keeps a silent stream alive. */
export class Outlet {
  /** The HTTP status that the client got. */
  status = 200;
  private readonly protocol: WireProtocol;
  private wording: Wording | undefined;
  private gathered: Frame[] = [];
  private readonly heartbeat = new Alarm(() => this.beat());

  constructor(
    private readonly exchange: Exchange,
    private readonly clock: Clock,
  ) {
    this.protocol = ENDPOINT_FACTS[exchange.arrival.endpoint].protocol;
  }

  /** Once anything has been sent, no other backend can take over. */
  get started(): boolean {
    return this.exchange.arrival.reply.started;
  }

  use(wording: Wording): void {
    this.wording = wording;
    const { request, arrivedAt } = this.exchange;
    if (request?.stream && !this.heartbeat.isSet) this.clock.set(this.heartbeat, arrivedAt + FIRST_HEARTBEAT_MS);
  }

  write(frames: readonly Frame[]): void {
    const { wording } = this;
    if (!wording?.streams(this.upstreamStreams)) {
      this.gathered.push(...frames);
      return;
    }
    const data = wording.frames(frames);
    if (data.length === 0) return;
    this.send(data, frames.some(isLastFrame));
    if (this.heartbeat.isSet && frames.some(({ payload }) => payload))
      this.clock.set(this.heartbeat, performance.now() + FIRST_HEARTBEAT_MS);
  }

  end(given: Failure | undefined): void {
    this.clock.clear(this.heartbeat);
    const failure = given && wordedForClient(this.protocol, given);
    const { wording, gathered } = this;
    const { reply } = this.exchange.arrival;
    if (wording && (this.started || (!failure && gathered.length === 0 && this.exchange.request?.stream))) {
      // An upstream that ignored `stream` after a heartbeat went out has sent something that no client could read.
      const ending = wording.end(failure ?? (gathered.length > 0 ? NOT_STREAMED : undefined));
      if (!this.started) this.open();
      reply.end(ending);
    } else if (given && failure) this.fail(given, failure);
    else reply.whole(this.status, this.headers(), wording?.whole(gathered) ?? '');
  }

  private fail(given: Failure, worded: Failure): void {
    const { reply } = this.exchange.arrival;
    // Codex compacts only on an overflow that comes inside a stream.
    if (this.protocol === 'responses' && this.exchange.request?.stream && isContextOverflow(given)) {
      this.open();
      reply.end(errorFrames(this.protocol, worded));
      return;
    }
    const attempt = this.answered;
    const own = attempt?.failure === given && !attempt.answer?.streamed && attempt.errorFrame;
    const passed = own ? this.wording?.errorBody(own, given) : undefined;
    const headers = this.headers();
    // Codex quits at once on a 429 without it.
    const wait = given.retryAfterSeconds ?? (given.status === 429 ? 1 : undefined);
    if (wait !== undefined) headers['retry-after'] ??= String(Math.ceil(wait));
    if (FINAL_CODES.has(given.code)) headers['x-should-retry'] = 'false';
    this.status = passed ? given.status : worded.status;
    reply.whole(this.status, headers, passed ?? errorBody(this.protocol, worded));
  }

  private beat(): void {
    if (this.wording && !this.exchange.arrival.reply.needsDrain) this.send(this.wording.heartbeat(), false);
    this.clock.set(this.heartbeat, performance.now() + NEXT_HEARTBEAT_MS);
  }

  private send(data: Buffer | string, isLast: boolean): void {
    if (!this.started) this.open();
    this.exchange.arrival.reply.write(data, isLast);
  }

  private open(): void {
    const headers = this.headers();
    headers['content-type'] = 'text/event-stream; charset=utf-8';
    headers['cache-control'] = 'no-cache';
    // Else nginx holds the stream back.
    headers['x-accel-buffering'] = 'no';
    this.exchange.arrival.reply.open(headers);
  }

  private get upstreamStreams(): boolean {
    return this.answered?.answer?.streamed ?? this.exchange.request?.stream === true;
  }

  /** The attempt whose answer the client gets: the last that delivered any, or else the last that was sent. */
  private get answered(): Attempt | undefined {
    const { attempts } = this.exchange;
    let answered: Attempt | undefined;
    for (const attempt of attempts) {
      if (attempt.delivered || (attempt.outcome !== 'skipped' && !answered?.delivered)) answered = attempt;
    }
    return answered;
  }

  private headers(): OutgoingHttpHeaders {
    const { answered, exchange } = this;
    const headers: OutgoingHttpHeaders = Object.assign(
      { 'x-tandem-request-id': exchange.id },
      exchange.arrival.replyHeaders,
    );
    const target = answered?.target ?? exchange.route?.target;
    if (target) headers['x-tandem-backend'] = target.backend.id;
    const upstream: IncomingHttpHeaders = answered?.answer?.headers ?? {};
    for (const name in upstream) if (PASSED_HEADER.test(name)) headers[name] = upstream[name];
    return headers;
  }
}

const NOT_STREAMED: Failure = {
  status: 502,
  code: 'invalid_answer',
  message: 'The backend was asked for a stream and sent its answer whole.',
};
