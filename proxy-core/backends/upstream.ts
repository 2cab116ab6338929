import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { type Dispatcher, Pool, ProxyAgent } from 'undici';
import type { TimeoutSeconds } from '../contract/kind';
import type { NetworkSettings } from '../contract/start';
import { closedEarly, couldNotConnect, type NetworkFailure, timedOut } from './network-failure';
import { proxyFor } from './proxy-choice';

export interface UpstreamRequest {
  origin: string;
  path: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  /** In parts, so that a large body is never copied just to change a few bytes. */
  body?: readonly Buffer[];
  timeouts: TimeoutSeconds;
}

export interface UpstreamListener {
  head(status: number, headers: IncomingHttpHeaders): void;
  /** `at` is the read's time on the monotonic clock. */
  data(chunk: Buffer, at: number): void;
  /** Called once, unless the call was closed first. */
  end(failure?: NetworkFailure): void;
}

interface Way {
  dispatcher: Dispatcher;
  proxy: URL | undefined;
}

/** Past the longest connect timeout that can be set: it merely frees the socket of a call that has given up. */
const ABANDON_CONNECT_MS = 125_000;

/** Up to this size, copying the parts together costs less than a write for each. */
const JOIN_UP_TO_BYTES = 64 * 1024;

export const sizeOf = (parts: readonly Buffer[]): number => parts.reduce((sum, part) => sum + part.length, 0);

function payloadOf({ headers, body }: UpstreamRequest): Pick<Dispatcher.DispatchOptions, 'headers' | 'body'> {
  const size = body ? sizeOf(body) : 0;
  if (size <= JOIN_UP_TO_BYTES) return { headers, body: body && Buffer.concat(body, size) };
  // undici documents any iterable as a body, though its types name only streams.
  return { headers: { ...headers, 'content-length': String(size) }, body: body as unknown as Readable };
}

/** Connections to backends. Redirects are never followed, so a key goes only to the origin that it was saved for. */
export class Upstream {
  private readonly ways = new Map<string, Way>();
  private trusted: SecureContext | undefined;

  constructor(private readonly network: NetworkSettings) {}

  /** The listener is never called before this returns. */
  call(request: UpstreamRequest, listener: UpstreamListener): UpstreamCall {
    const { origin, path, method } = request;
    const { headers, body } = payloadOf(request);
    const { dispatcher, proxy } = this.ways.get(origin) ?? this.openWay(origin);
    const call = new UpstreamCall(request, listener, proxy);
    // Only a call's own timers end a request.
    dispatcher.dispatch({ origin, path, method, headers, body, headersTimeout: 0, bodyTimeout: 0 }, call);
    call.dispatched();
    return call;
  }

  async close(): Promise<void> {
    await Promise.all([...this.ways.values()].map(({ dispatcher }) => dispatcher.destroy()));
  }

  private openWay(origin: string): Way {
    const url = new URL(origin);
    const proxy = proxyFor(url, this.network);
    const { authorities } = this.network;
    if (authorities && [url.protocol, proxy?.protocol].includes('https:')) {
      this.trusted ??= createSecureContext({ ca: [...rootCertificates, authorities] });
    }
    // Stated outright, because NODE_TLS_REJECT_UNAUTHORIZED=0, set for another program, would give the keys to anyone.
    const connect = {
      timeout: ABANDON_CONNECT_MS,
      autoSelectFamily: true,
      secureContext: this.trusted,
      rejectUnauthorized: true,
    };
    const dispatcher = proxy
      ? new ProxyAgent({ uri: proxy.href, proxyTls: connect, requestTls: connect, proxyTunnel: false })
      : new Pool(origin, { connect });
    const way = { dispatcher, proxy };
    this.ways.set(origin, way);
    return way;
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
  private broken = false;

  constructor(
    private readonly request: UpstreamRequest,
    private readonly listener: UpstreamListener,
    private readonly proxy: URL | undefined,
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
    if (this.over || this.broken) return;
    this.over = true;
    clearTimeout(this.timer);
    this.listener.end();
  }

  onResponseError(_: unknown, error: NodeJS.ErrnoException): void {
    const { origin } = this.request;
    this.broken = true;
    // Undici gives this code when a proxy wants a password, and then reports an end as well.
    const reached = this.connected && error.code !== 'UND_ERR_INVALID_ARG';
    queueMicrotask(() => this.fail(reached ? closedEarly(origin) : couldNotConnect(origin, error, this.proxy)));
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
        // After a sleep, timers ring before the bytes that came meanwhile are read.
        setImmediate(() => this.watch(performance.now()));
      }, Math.ceil(leftMs));
    }
  }
}
