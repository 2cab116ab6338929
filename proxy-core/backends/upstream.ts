import type { IncomingHttpHeaders } from 'node:http';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import type { TimeoutSeconds } from '../contract/kind';
import { closedEarly, couldNotConnect, type NetworkFailure, timedOut } from './network-failure';

export interface UpstreamRequest {
  origin: string;
  path: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: Buffer;
  timeouts: TimeoutSeconds;
}

export interface UpstreamListener {
  head(status: number, headers: IncomingHttpHeaders): void;
  /** `at` is the read's time on the monotonic clock. */
  data(chunk: Buffer, at: number): void;
  /** Called once, unless the call was closed first. */
  end(failure?: NetworkFailure): void;
}

const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])(:\d+)?$/;

/** Connections to backends. Redirects are never followed, so a key goes only to the origin that it was saved for. */
export class Upstream {
  // Only a call's own timers end a request. This connect timeout lies past the longest that can be set, and merely
  // frees the socket of a call that has given up.
  private readonly options = { headersTimeout: 0, bodyTimeout: 0, connect: { timeout: 125_000 } };
  private readonly direct = new Agent({ ...this.options, autoSelectFamily: true });
  private proxied: Dispatcher | undefined;

  /** The listener is never called before this returns. */
  call(request: UpstreamRequest, listener: UpstreamListener): UpstreamCall {
    const call = new UpstreamCall(request, listener);
    const { origin, path, method, headers, body } = request;
    this.dispatcherFor(origin).dispatch({ origin, path, method, headers, body }, call);
    call.dispatched();
    return call;
  }

  async close(): Promise<void> {
    await Promise.all([this.direct.destroy(), this.proxied?.destroy()]);
  }

  private dispatcherFor(origin: string): Dispatcher {
    if (LOOPBACK_ORIGIN.test(origin)) return this.direct;
    this.proxied ??= new EnvHttpProxyAgent({ ...this.options, autoSelectFamily: true, proxyTunnel: false });
    return this.proxied;
  }
}

/** One request in flight, under the three timeouts. Any bytes restart the running timer: they show a live backend. */
export class UpstreamCall implements Dispatcher.DispatchHandler {
  private controller: Dispatcher.DispatchController | undefined;
  private timer: NodeJS.Timeout | undefined;
  private timerEndsAt = Number.POSITIVE_INFINITY;
  private quietSince = 0;
  private phase: keyof TimeoutSeconds = 'connect';
  private over = false;

  constructor(
    private readonly request: UpstreamRequest,
    private readonly listener: UpstreamListener,
  ) {}

  /** Whether the backend may have received the request. */
  get connected(): boolean {
    return this.phase !== 'connect';
  }

  dispatched(): void {
    this.restartClock();
  }

  /** The answer has begun, so silence is now held to the idle timeout. */
  expectFrames(): void {
    if (this.phase === 'idle') return;
    this.phase = 'idle';
    this.restartClock();
  }

  /** Stops reading, and stops the clock: the silence is ours. False when there was nothing to stop. */
  pause(): boolean {
    if (this.over || this.controller?.paused) return false;
    this.controller?.pause();
    return true;
  }

  resume(): void {
    if (this.over) return;
    this.controller?.resume();
    this.restartClock();
  }

  close(): void {
    if (this.over) return;
    this.over = true;
    clearTimeout(this.timer);
    this.controller?.abort(new Error('Closed by the proxy'));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    this.phase = 'first_byte';
    if (this.over) controller.abort(new Error('Closed by the proxy'));
    else this.restartClock();
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (!this.over && status >= 200) this.listener.head(status, headers);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.over) return;
    this.quietSince = performance.now();
    this.listener.data(chunk, this.quietSince);
  }

  onResponseEnd(): void {
    if (this.over) return;
    this.over = true;
    clearTimeout(this.timer);
    this.listener.end();
  }

  onResponseError(_: unknown, error: Error): void {
    const { origin } = this.request;
    queueMicrotask(() => this.fail(this.connected ? closedEarly(origin) : couldNotConnect(origin, error)));
  }

  private fail(failure: NetworkFailure): void {
    if (this.over) return;
    this.close();
    this.listener.end(failure);
  }

  private restartClock(): void {
    this.quietSince = performance.now();
    this.watch(this.quietSince);
  }

  /** One timer serves all three timeouts: it is moved only to ring sooner, and looks again when it rings. */
  private watch(now: number): void {
    if (this.over || this.controller?.paused) return;
    const seconds = this.request.timeouts[this.phase];
    const leftMs = seconds * 1000 - (now - this.quietSince);
    if (leftMs <= 0) this.fail(timedOut(this.request.origin, this.phase, seconds));
    else if (now + leftMs < this.timerEndsAt) {
      clearTimeout(this.timer);
      this.timerEndsAt = now + leftMs;
      this.timer = setTimeout(() => {
        this.timerEndsAt = Number.POSITIVE_INFINITY;
        this.watch(performance.now());
      }, Math.ceil(leftMs));
    }
  }
}
