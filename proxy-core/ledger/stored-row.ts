import type { AttemptRecord, LedgerRow } from '../contract/ledger';

// A row is stored as one JSON array, which is cheaper to hand over and to insert than fifty values.
// These lists give the order within it, so new fields go at their ends.

// biome-ignore format: a line per group of columns
export const COLUMNS = [
  'ts_ms', 'request_id', 'model', 'client_id', 'client_kind', 'user', 'endpoint', 'stream', 'max_tokens',
  'status', 'finish_reason', 'error_type', 'error_message', 'tool_calls', 'thinking',
  'route', 'backend', 'backend_kind', 'backend_model', 'public_model', 'retries', 'fallback_from', 'upstream_status',
  'prompt_tokens', 'cached_tokens', 'cache_write_tokens', 'completion_tokens', 'reasoning_tokens',
  'extra_output_tokens', 'usage_source', 'partial', 'cost_micros',
  'ttft_ms', 'decode_ms', 'decode_tps', 'total_ms', 'proxy_ms', 'queue_ms', 'prompt_ms', 'prefill_tps',
  'model_served', 'profile', 'profile_version', 'conductor_mode', 'conductor_acts', 'conductor_hidden_tokens',
  'conductor_acted', 'system_fingerprint', 'notes', 'attempts',
  'l2_join', 'preemptions', 'engine_finish', 'corrupted', 'blocks', 'draft_tokens', 'draft_accepted', 'engine_version',
] as const satisfies (keyof LedgerRow)[];

// biome-ignore format: a line per group of fields
const ATTEMPT_FIELDS = [
  'purpose', 'backend', 'backend_kind', 'backend_model', 'endpoint',
  'outcome', 'upstream_status', 'error_type', 'error_message', 'started_ms', 'duration_ms', 'produced_output',
  'prompt_tokens', 'cached_tokens', 'cache_write_tokens', 'completion_tokens', 'reasoning_tokens',
  'extra_output_tokens', 'rates', 'offpeak', 'cost_micros', 'budget_micros', 'cache_write_1h_tokens', 'extras',
] as const satisfies (keyof AttemptRecord)[];

const ATTEMPTS_AT = COLUMNS.indexOf('attempts');

export type StoredRow = [ts_ms: number, request_id: string, fields: string];

export function toStored(row: LedgerRow): StoredRow {
  const fields = valuesOf(row, COLUMNS);
  fields[ATTEMPTS_AT] = row.attempts.map((attempt) => valuesOf(attempt, ATTEMPT_FIELDS));
  return [row.ts_ms, row.request_id, JSON.stringify(fields)];
}

const rowFrom = naming<LedgerRow>(COLUMNS);
const attemptFrom = naming<AttemptRecord>(ATTEMPT_FIELDS);

export function fromStored(text: string): LedgerRow {
  const fields = JSON.parse(text);
  fields[ATTEMPTS_AT] = fields[ATTEMPTS_AT].map(attemptFrom);
  return rowFrom(fields);
}

/** Not `map`, whose arrays `JSON.stringify` reads a third slower. */
function valuesOf<Shape>(shape: Shape, keys: readonly (keyof Shape)[]): unknown[] {
  const values = [];
  for (const key of keys) values.push(shape[key]);
  return values;
}

/** Gives values their names. A field that is newer than the row reads as null. */
function naming<Shape>(keys: readonly (keyof Shape)[]): (values: unknown[]) => Shape {
  // An object that is built key by key becomes a hash table in V8; a parsed one, and its copies, stay compact.
  const blank = JSON.parse(JSON.stringify(Object.fromEntries(keys.map((key) => [key, null]))));
  return (values) => {
    const shape = { ...blank };
    keys.forEach((key, index) => {
      shape[key] = values[index] ?? null;
    });
    return shape;
  };
}
