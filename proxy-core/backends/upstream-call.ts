import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { Alarm, type Clock } from '../base/clock';
import type { TimeoutSeconds } from '../contract/kind';
import { closedEarly, couldNotConnect, type NetworkFailure, timedOut } from './network-failure';

export interface UpstreamListener {
  head(status: number, headers: IncomingHttpHeaders): void;
  /** `at` is the read's time on the monotonic clock. */
  data(chunk: Buffer, at: number): void;
  /** Called once, unless the call was closed first. */
  end(failure?: NetworkFailure): void;
}

/** Node reads up to 2 MB from one socket before it turns to the next. After this much, the others get their turn. */
const BYTES_PER_TURN = 96 * 1024;

/** One request in flight, under the three timeouts. Any bytes restart the running one: they show a live backend. */
export class UpstreamCall implements Dispatcher.DispatchHandler {
  private controller: Dispatcher.DispatchController | undefined;
  private readonly silence = new Alarm(() => this.timeOut());
  private phase: keyof TimeoutSeconds = 'connect';
  private over = false;
  private broken = false;
  private holds = 0;
  private bytesThisTurn = 0;
  /** NaN when the answer states no length. */
  private bytesLeft = Number.NaN;

  constructor(
    private readonly request: { origin: string; timeouts: TimeoutSeconds },
    private readonly listener: UpstreamListener,
    private readonly proxy: URL | undefined,
    private readonly clock: Clock,
  ) {
    this.heardAt(performance.now());
  }

  /** Whether the backend may have received the request. */
  get connected(): boolean {
    return this.phase !== 'connect';
  }

  /** The answer has begun, so silence is now held to the idle timeout. */
  expectFrames(at: number): void {
    if (this.phase === 'idle') return;
    this.phase = 'idle';
    this.heardAt(at);
  }

  /** Stops reading until the function that it returns is called, and stops the clock: the silence is ours. */
  hold(): () => void {
    this.holds += 1;
    // Paused on an answer's last byte, undici takes a hang-up that follows for a broken answer.
    if (!this.over && this.bytesLeft !== 0) this.controller?.pause();
    this.clock.clear(this.silence);
    let held = true;
    return () => {
      if (!held) return;
      held = false;
      if (--this.holds > 0 || this.over) return;
      this.heardAt(performance.now());
      this.controller?.resume();
    };
  }

  close(): void {
    if (this.over) return;
    this.over = true;
    this.clock.clear(this.silence);
    this.controller?.abort(new Error('Closed by the proxy'));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    this.phase = 'first_byte';
    if (this.over) controller.abort(new Error('Closed by the proxy'));
    else this.heardAt(performance.now());
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (this.over || status < 200) return;
    this.bytesLeft = Number(headers['content-length']);
    this.listener.head(status, headers);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.over) return;
    const at = performance.now();
    this.heardAt(at);
    this.bytesLeft -= chunk.length;
    this.listener.data(chunk, at);
    this.bytesThisTurn += chunk.length;
    if (this.bytesThisTurn < BYTES_PER_TURN) return;
    this.bytesThisTurn = 0;
    setImmediate(this.hold());
  }

  onResponseEnd(): void {
    if (this.over || this.broken) return;
    this.over = true;
    this.clock.clear(this.silence);
    this.listener.end();
  }

  onResponseError(_: unknown, error: NodeJS.ErrnoException): void {
    const { origin } = this.request;
    this.broken = true;
    // Undici gives this code when a proxy wants a password, and then reports an end as well.
    const reached = this.connected && error.code !== 'UND_ERR_INVALID_ARG';
    queueMicrotask(() => this.fail(reached ? closedEarly(origin) : couldNotConnect(origin, error, this.proxy)));
  }

  private heardAt(time: number): void {
    if (!this.over && this.holds === 0) this.clock.set(this.silence, time + this.request.timeouts[this.phase] * 1000);
  }

  private timeOut(): void {
    const { origin, timeouts } = this.request;
    this.fail(timedOut(origin, this.phase, timeouts[this.phase]));
  }

  private fail(failure: NetworkFailure): void {
    if (this.over) return;
    this.close();
    this.listener.end(failure);
  }
}
