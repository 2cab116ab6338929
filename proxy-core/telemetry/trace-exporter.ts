import { setTimeout as sleep } from 'node:timers/promises';
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { ReadableSpan, SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Upstream } from '../backends/upstream';

const TRACES_PATH = '/v1/traces';
/** These also bound how long a collector that is away can hold up a quit. */
const TIMEOUTS = { connect: 3, first_byte: 3, idle: 3 };
const RETRY_AFTER_MS = 1000;
/** A failed connection is a 502 here. OTLP also lists 504, but that is a timeout, which has waited long enough. */
const RETRIED = [429, 502, 503];

interface Refusal {
  status: number;
  message: string;
}

/** OTLP over HTTP, by the same way out as backends: the library's exporter knows no proxy and no private authority. */
export function traceExporter(upstream: Upstream, endpoint: string, given: Record<string, string> = {}): SpanExporter {
  const { origin, pathname, search } = new URL(endpoint);
  const path = (pathname.endsWith(TRACES_PATH) ? pathname : pathname.replace(/\/?$/, TRACES_PATH)) + search;
  const headers = { ...given, 'content-type': 'application/x-protobuf' };
  let failing = false;

  const post = (body: Buffer[]) =>
    new Promise<Refusal | undefined>((resolve) => {
      let refusal: Refusal | undefined;
      upstream.call(
        { origin, path, method: 'POST', headers, body, timeouts: TIMEOUTS },
        {
          head(status) {
            if (status >= 300) refusal = { status, message: `It answered ${status}.` };
          },
          data() {},
          end: (failure) => resolve(failure ?? refusal),
        },
      );
    });

  async function send(spans: ReadableSpan[]): Promise<void> {
    const body = [Buffer.from(ProtobufTraceSerializer.serializeRequest(spans) ?? [])];
    let refusal = await post(body);
    if (refusal && RETRIED.includes(refusal.status)) refusal = await sleep(RETRY_AFTER_MS).then(() => post(body));
    if (refusal && !failing) console.warn(`Traces could not be sent to ${origin}. ${refusal.message}`);
    failing = refusal !== undefined;
  }

  return {
    // The SDK does nothing with a failure, which has been reported above, once for each outage.
    export: (spans, done) => void send(spans).then(() => done({ code: 0 })),
    shutdown: async () => {},
  };
}
