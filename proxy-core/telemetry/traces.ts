import { type Context, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { outcomeOf } from '../contract/usage';
import { VERSION } from '../contract/version';
import type { EndListener } from './observer';
import { attemptSpan, requestSpan } from './spans';

const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;
const MAX_TEXT_LENGTH = 256;

export interface Traces {
  record: EndListener;
  /** Sends what is waiting. Never rejects. */
  close(): Promise<void>;
}

/** Spans are made when a request has ended, so tracing adds nothing to its way. */
export function openTraces(exporter: SpanExporter): Traces {
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'tandem-dash', 'service.version': VERSION }),
    spanLimits: { attributeValueLengthLimit: MAX_TEXT_LENGTH },
    spanProcessors: [new BatchSpanProcessor(exporter)],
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
  // It rejects only when an export has outlasted the SDK's own patience.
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
