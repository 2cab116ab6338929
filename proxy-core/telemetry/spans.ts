import type { Attributes } from '@opentelemetry/api';
import { linkTo, portOf } from '../backends/link';
import type { Endpoint } from '../contract/kind';
import type { AttemptRecord, LedgerRow } from '../contract/ledger';
import { outputTokens } from '../contract/usage';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import type { Attempt } from '../relay/attempt';

// Error messages stay out of spans, since a backend may quote the prompt in one.

export interface SpanFacts {
  name: string;
  attributes: Attributes;
}

const OPERATIONS: Record<Endpoint, string> = {
  chat: 'chat',
  responses: 'chat',
  messages: 'chat',
  completions: 'text_completion',
  embeddings: 'embeddings',
  count_tokens: 'count_tokens',
};

function known(attributes: Record<string, Attributes[string] | null>): Attributes {
  return Object.fromEntries(
    Object.entries(attributes).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
  );
}

export function requestSpan(row: LedgerRow): SpanFacts {
  const { path } = ENDPOINT_FACTS[row.endpoint];
  const attributes = known({
    'http.request.method': 'POST',
    'http.route': path,
    'http.response.status_code': row.status,
    'error.type': row.error_type,
    'user.name': row.user,
    'tandem.request_id': row.request_id,
    'tandem.client': row.client_kind,
    'tandem.model': row.model,
    'tandem.finish_reason': row.finish_reason,
  });
  return { name: `POST ${path}`, attributes };
}

/** Tokens and cost stand here and not on the request's span, so that a sum over spans counts them once. */
export function attemptSpan(
  { target, meter, answer, startedAt }: Attempt,
  record: AttemptRecord,
  row: LedgerRow,
): SpanFacts {
  const operation = OPERATIONS[record.endpoint];
  const { base } = linkTo(target.backend);
  const firstOutputAt = answer?.streamed ? meter.firstOutputAt : undefined;
  const attributes = known({
    'gen_ai.operation.name': operation,
    'gen_ai.provider.name': record.backend_kind,
    'gen_ai.request.model': record.backend_model,
    'gen_ai.request.max_tokens': row.max_tokens,
    'gen_ai.request.stream': row.stream,
    'gen_ai.response.model': meter.model || null,
    'gen_ai.response.finish_reasons': meter.finish ? [meter.finish] : null,
    'gen_ai.response.time_to_first_chunk': firstOutputAt === undefined ? null : (firstOutputAt - startedAt) / 1000,
    'gen_ai.usage.input_tokens': record.prompt_tokens,
    'gen_ai.usage.cache_read.input_tokens': record.cached_tokens,
    'gen_ai.usage.cache_creation.input_tokens': record.cache_write_tokens,
    'gen_ai.usage.output_tokens': outputTokens(record),
    'gen_ai.usage.reasoning.output_tokens': record.reasoning_tokens,
    'server.address': base.hostname,
    'server.port': portOf(base),
    'error.type': record.error_type,
    'tandem.backend': record.backend,
    'tandem.purpose': record.purpose,
    'tandem.cost_usd': record.cost_micros && record.cost_micros / 1e6,
  });
  return { name: `${operation} ${record.backend_model}`, attributes };
}
