import type { Readable } from 'node:stream';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import type { buildConnector as Connector, Dispatcher } from 'undici';
import { Clock } from '../base/clock';
import { withPatientWasm } from '../base/tune-v8';
import type { TimeoutSeconds } from '../contract/kind';
import type { NetworkSettings } from '../contract/start';
import { joined, joinedUpTo, sizeOf } from '../protocols/pieces';
import { PROMPT_READS } from './prompt-reads';
import { proxyFor } from './proxy-choice';
import { buildConnector, Pool, ProxyAgent } from './undici';
import { UpstreamCall, type UpstreamListener } from './upstream-call';

export interface UpstreamRequest {
  origin: string;
  path: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  /** In parts, so that a large body is never copied just to change a few bytes. */
  body?: readonly Buffer[];
  timeouts: TimeoutSeconds;
}

interface Way {
  dispatcher: Dispatcher;
  proxy: URL | undefined;
}

/** Past the longest connect timeout that can be set: it merely frees the socket of a call that has given up. */
const ABANDON_CONNECT_MS = 125_000;

/** Undici's own 4 s would cost nearly every turn of an agent a new handshake. A server's stated limit still wins. */
const TLS_IDLE_MS = 45_000;

/** Up to this size, copying the parts together costs less than a write for each. */
const JOIN_UP_TO_BYTES = 64 * 1024;

function payloadOf({ headers, body }: UpstreamRequest): Pick<Dispatcher.DispatchOptions, 'headers' | 'body'> {
  const size = body ? sizeOf(body) : 0;
  if (!body || size <= JOIN_UP_TO_BYTES) return { headers, body: body && joined(body) };
  const writes = joinedUpTo(JOIN_UP_TO_BYTES, body);
  // undici documents any iterable as a body, though its types name only streams.
  return { headers: Object.assign({ 'content-length': String(size) }, headers), body: writes as unknown as Readable };
}

/** undici makes its parser as the first connection opens. */
function connectorOf(options: Connector.BuildOptions): Connector.connector {
  const connect = buildConnector(options);
  return (address, opened) =>
    connect(address, (...result) => (result[0] ? opened(...result) : withPatientWasm(() => opened(...result))));
}

/** Connections to backends. Redirects are never followed, so a key goes only to the origin that it was saved for. */
export class Upstream {
  readonly clock = new Clock();
  private readonly ways = new Map<string, Way>();
  private trusted: SecureContext | undefined;

  constructor(private readonly network: NetworkSettings) {}

  /** The listener is never called before this returns. */
  call(request: UpstreamRequest, listener: UpstreamListener): UpstreamCall {
    const { origin, path, method } = request;
    const { headers, body } = payloadOf(request);
    const { dispatcher, proxy } = this.ways.get(origin) ?? this.openWay(origin);
    const call = new UpstreamCall(request, listener, proxy, this.clock);
    // Only a call's own timers end a request.
    dispatcher.dispatch(
      { origin, path, method, headers, body, headersTimeout: 0, bodyTimeout: 0, blocking: false },
      call,
    );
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
    const isTls = url.protocol === 'https:';
    const keepAliveTimeout = isTls ? TLS_IDLE_MS : undefined;
    const dispatcher = proxy
      ? new ProxyAgent({
          uri: proxy.href,
          proxyTls: connect,
          requestTls: connect,
          proxyTunnel: false,
          keepAliveTimeout,
        })
      : new Pool(origin, {
          connect: connectorOf(isTls ? connect : { ...connect, onread: PROMPT_READS }),
          keepAliveTimeout,
        });
    const way = { dispatcher, proxy };
    this.ways.set(origin, way);
    return way;
  }
}
