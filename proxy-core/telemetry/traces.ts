import { type Context, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { outcomeOf } from '../contract/usage';
import { VERSION } from '../contract/version';
import type { EndListener } from './observer';
import { attemptSpan, requestSpan } from './spans';

const TRACES_PATH = '/v1/traces';
const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;
/** Also bounds how long a collector that is away can hold up a quit. */
const EXPORT_TIMEOUT_MS = 3000;
const MAX_TEXT_LENGTH = 256;

export interface Traces {
  record: EndListener;
  /** Sends what is waiting. Never rejects. */
  close(): Promise<void>;
}

/** Spans are made when a request has ended, so tracing adds nothing to its way. */
export function openTraces(endpoint: string, headers: Record<string, string> = {}): Traces {
  const url = new URL(endpoint);
  if (!url.pathname.endsWith(TRACES_PATH)) url.pathname = url.pathname.replace(/\/?$/, TRACES_PATH);
  const exporter = new OTLPTraceExporter({ url: url.href, headers, timeoutMillis: EXPORT_TIMEOUT_MS });
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'tandem-dash', 'service.version': VERSION }),
    spanLimits: { attributeValueLengthLimit: MAX_TEXT_LENGTH },
    spanProcessors: [new BatchSpanProcessor(reportingFailures(exporter, url.origin))],
  });
  const tracer = provider.getTracer('tandem-dash', VERSION);

  const record: EndListener = ({ arrival, attempts }, row) => {
    const { name, attributes } = requestSpan(row);
    const caller = callerContext(String(arrival.headers.traceparent));
    const request = tracer.startSpan(name, { kind: SpanKind.SERVER, startTime: row.ts_ms, attributes }, caller);
    for (const attempt of attempts) {
      if (!attempt.record || attempt.outcome === 'skipped') continue;
      const { name, attributes } = attemptSpan(attempt, attempt.record, row);
      const startTime = row.ts_ms + attempt.record.started_ms;
      const span = tracer.startSpan(
        name,
        { kind: SpanKind.CLIENT, startTime, attributes },
        trace.setSpan(caller, request),
      );
      if (attempt.outcome === 'failed') span.setStatus({ code: SpanStatusCode.ERROR });
      span.end(Math.min(startTime + attempt.record.duration_ms, row.ts_ms + row.total_ms));
    }
    if (outcomeOf(row) === 'error') request.setStatus({ code: SpanStatusCode.ERROR });
    request.end(row.ts_ms + row.total_ms);
  };
  // A failed export has been reported already.
  return { record, close: () => provider.shutdown().catch(() => {}) };
}

function callerContext(traceparent: string): Context {
  const [, traceId, spanId, flags] = TRACEPARENT.exec(traceparent) ?? [];
  if (!traceId || !spanId || !flags) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, {
    traceId,
    spanId,
    traceFlags: Number.parseInt(flags, 16),
    isRemote: true,
  });
}

/** The SDK drops spans in silence. This says so, once for each outage. */
function reportingFailures(exporter: SpanExporter, origin: string): SpanExporter {
  let failing = false;
  return {
    shutdown: () => exporter.shutdown(),
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !failing) console.warn(`Traces could not be sent to ${origin}: ${result.error.message}`);
        failing = result.error !== undefined;
        done(result);
      }),
  };
}
