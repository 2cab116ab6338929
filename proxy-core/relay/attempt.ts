import type { IncomingHttpHeaders } from 'node:http';
import { closedEarly } from '../backends/network-failure';
import type { Target } from '../backends/target';
import type { Upstream, UpstreamRequest } from '../backends/upstream';
import type { UpstreamCall, UpstreamListener } from '../backends/upstream-call';
import { Alarm, type Clock } from '../base/clock';
import type { FrameListener } from '../conductor/port';
import type { Endpoint } from '../contract/kind';
import type { AttemptRecord } from '../contract/ledger';
import { isLastFrame } from '../protocols/endpoints';
import type { Frame } from '../protocols/events';
import { type Failure, toFailure } from '../protocols/failure';
import { AnswerReader, FRAME_OVERHEAD } from './answer-reader';
import type { Exchange } from './exchange';
import { Meter } from './meter';
import { readRetryAfter } from './retry-policy';

/** Frames before the first output are held this long, so that an error among them can still be retried. */
const OPENING_WAIT_MS = 2000;
/** In a pool another member can take over for as long as nothing was sent, so they are held until the heartbeat. */
const POOL_OPENING_WAIT_MS = 190_000;
/** A Responses stream opens by repeating its tools and instructions twice, which stays well below this. */
const MAX_HELD_BYTES = 4 * 1024 * 1024;
/** For a backend that has said its last word and keeps the connection open. */
const CLOSING_WAIT_MS = 1000;
/** A client may leave at the finish frame, just ahead of the usage. */
const USAGE_WAIT_MS = 100;

/** One request to one backend: sends it, meters the answer and hands its frames on. */
export class Attempt implements UpstreamListener {
  readonly meter = new Meter();
  readonly startedAt = performance.now();
  answer: AnswerReader | undefined;
  /** Undefined while it runs. */
  outcome: AttemptRecord['outcome'] | undefined;
  failure: Failure | undefined;
  /** The frame or body that stated a failure which no listener has seen. */
  errorFrame: Frame | undefined;
  delivered = false;
  /** Whether its first output is worth a write of its own, ahead of the rest of the same read. */
  hurries = false;
  /** How long the first output spent inside the proxy. */
  firstOutputDelay: number | undefined;
  /** The id by which the engine's plugin will name it. */
  tag: string | undefined;
  /** Set when the attempt has ended. */
  record: AttemptRecord | undefined;

  private call: UpstreamCall | undefined;
  private origin = '';
  private listener: FrameListener | undefined;
  private settle: (() => void) | undefined;
  private held: Frame[] = [];
  private heldBytes = 0;
  private sawLastFrame = false;
  private clock: Clock | undefined;
  private readonly opening = new Alarm(() => this.stopHolding());
  private readonly closing = new Alarm(() => this.end());
  /** Set while the client reads more slowly than the backend writes. */
  private readOn: (() => void) | undefined;

  constructor(
    private readonly exchange: Exchange,
    readonly target: Target,
    readonly endpoint: Endpoint,
    readonly purpose: AttemptRecord['purpose'],
  ) {}

  /** Whether the backend may charge for it: it got the request, and did not turn it down. */
  get billable(): boolean {
    const turnedDown = this.meter.failure !== undefined && this.meter.outputFrames === 0;
    return this.call?.connected === true && (this.answer?.status ?? 200) < 300 && !turnedDown;
  }

  run(upstream: Upstream, request: UpstreamRequest, listener: FrameListener): Promise<void> {
    return new Promise((resolve) => {
      this.clock = upstream.clock;
      this.origin = request.origin;
      this.listener = listener;
      this.settle = resolve;
      this.call = upstream.call(request, this);
      this.exchange.onStop = (reason) => this.stop(reason);
    });
  }

  head(status: number, headers: IncomingHttpHeaders): void {
    const stream = this.exchange.request?.stream === true;
    this.answer = new AnswerReader(status, headers, this.endpoint, stream, this.target.backend.key);
  }

  data(chunk: Buffer, at: number): void {
    try {
      const frames: Frame[] = [];
      this.answer?.push(chunk, (frame) => {
        const hurries = this.hurries && this.meter.outputFrames === 0;
        this.read(frame, at);
        frames.push(frame);
        if (hurries && this.meter.outputFrames > 0) this.pass(frames.splice(0), at);
      });
      if (frames.length > 0 && this.settle) this.pass(frames, at);
    } catch (error) {
      this.finish('failed', toFailure(error));
    }
  }

  end(networkFailure?: Failure): void {
    const at = performance.now();
    try {
      const tail = networkFailure ? undefined : this.answer?.end();
      if (tail) this.read(tail, at);
      const whole = tail !== undefined && !this.answer?.streamed;
      const failure =
        this.meter.failure ?? (whole || this.complete ? undefined : (networkFailure ?? closedEarly(this.origin)));
      // A broken-off frame is not passed on: the error frame that follows would be glued to it.
      if (!failure) this.release(tail ? [tail] : [], at);
      this.finish(failure ? 'failed' : 'ok', failure);
    } catch (error) {
      this.finish('failed', toFailure(error));
    }
  }

  /** Some services end without `[DONE]`, and some without a finish reason. */
  private get complete(): boolean {
    return this.sawLastFrame || this.meter.finish !== undefined;
  }

  private read(frame: Frame, at: number): void {
    const failedBefore = this.meter.failure !== undefined;
    this.meter.read(frame, at);
    if (!failedBefore && this.meter.failure) {
      this.meter.failure.retryAfterSeconds = readRetryAfter(this.answer?.headers ?? {});
      if (!this.delivered) this.errorFrame = frame;
    }
    if (!this.answer?.streamed || !this.settle) return;
    // A Responses stream opens before the prompt has been read, which is what the first-byte timeout is for.
    if (this.meter.outputFrames > 0 || (frame.payload && this.endpoint !== 'responses')) this.call?.expectFrames(at);
    this.sawLastFrame ||= isLastFrame(frame);
    if ((this.sawLastFrame || this.meter.failure) && !this.closing.isSet)
      this.clock?.set(this.closing, at + CLOSING_WAIT_MS);
  }

  private pass(frames: Frame[], at: number): void {
    const { failure, outputFrames } = this.meter;
    if (this.delivered || outputFrames > 0 || (this.complete && !failure)) this.release(frames, at);
    else if (failure) this.finish('failed', failure);
    else {
      for (const frame of frames) {
        this.held.push(frame);
        this.heldBytes += frame.bytes.length + FRAME_OVERHEAD;
      }
      const wait = this.exchange.route?.members ? POOL_OPENING_WAIT_MS : OPENING_WAIT_MS;
      if (this.heldBytes > MAX_HELD_BYTES) this.stopHolding();
      else if (!this.opening.isSet) this.clock?.set(this.opening, at + wait);
    }
  }

  private stopHolding(): void {
    try {
      this.release([], performance.now());
    } catch (error) {
      this.finish('failed', toFailure(error));
    }
  }

  private release(frames: Frame[], at: number): void {
    const all = this.held.length > 0 ? this.held.splice(0).concat(frames) : frames;
    if (all.length === 0) return;
    this.delivered = true;
    this.errorFrame = undefined;
    const verdict = this.listener?.(all);
    if (this.meter.outputFrames > 0) this.firstOutputDelay ??= performance.now() - at;
    if (verdict === 'cut') this.finish('cut');
    else this.matchClientPace();
  }

  private matchClientPace(): void {
    const { reply } = this.exchange.arrival;
    if (this.readOn || !reply.needsDrain) return;
    this.readOn = this.call?.hold();
    reply.onDrain(() => {
      const { readOn } = this;
      this.readOn = undefined;
      readOn?.();
    });
  }

  private stop(reason: Failure): void {
    if (!this.complete) this.finish('abandoned', reason);
    else if (this.meter.hasUsage || this.sawLastFrame) this.end();
    else {
      this.clock?.set(this.closing, performance.now() + USAGE_WAIT_MS);
      this.readOn?.();
    }
  }

  private finish(outcome: AttemptRecord['outcome'], failure?: Failure): void {
    if (!this.settle) return;
    this.clock?.clear(this.opening);
    this.clock?.clear(this.closing);
    this.call?.close();
    this.exchange.onStop = undefined;
    this.outcome = outcome;
    this.failure = failure;
    this.settle();
    this.settle = this.listener = undefined;
  }
}
