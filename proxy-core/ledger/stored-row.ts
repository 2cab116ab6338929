import type { AttemptRecord, LedgerRow } from '../contract/ledger';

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
] as const satisfies (keyof LedgerRow)[];

/** Attempts are stored as arrays in this order, at a quarter of the size of objects. Add new fields at the end. */
// biome-ignore format: a line per group of fields
const ATTEMPT_FIELDS = [
  'purpose', 'backend', 'backend_kind', 'backend_model', 'endpoint',
  'outcome', 'upstream_status', 'error_type', 'error_message', 'started_ms', 'duration_ms', 'produced_output',
  'prompt_tokens', 'cached_tokens', 'cache_write_tokens', 'completion_tokens', 'reasoning_tokens',
  'extra_output_tokens', 'rates', 'offpeak', 'cost_micros', 'budget_micros',
] as const satisfies (keyof AttemptRecord)[];

const FLAGS: ReadonlySet<string> = new Set(['stream', 'thinking', 'partial', 'conductor_acted']);

/** A row's values in the order of `COLUMNS`, ready to bind. */
export type StoredRow = (string | number | null)[];

export function toStored(row: LedgerRow): StoredRow {
  return COLUMNS.map((column) => {
    if (column === 'notes') return JSON.stringify(row.notes);
    if (column === 'attempts') return JSON.stringify(row.attempts.map(packAttempt));
    const value = row[column];
    return typeof value === 'boolean' ? Number(value) : value;
  });
}

export function fromStored(values: StoredRow): LedgerRow {
  return named<LedgerRow>(COLUMNS, (column, index) => {
    const value = values[index];
    if (column === 'notes') return JSON.parse(String(value));
    if (column === 'attempts') return JSON.parse(String(value)).map(unpackAttempt);
    return FLAGS.has(column) ? value === 1 : value;
  });
}

function packAttempt(attempt: AttemptRecord): unknown[] {
  return ATTEMPT_FIELDS.map((field) => attempt[field]);
}

function unpackAttempt(values: unknown[]): AttemptRecord {
  return named<AttemptRecord>(ATTEMPT_FIELDS, (_, index) => values[index]);
}

function named<Shape>(keys: readonly (keyof Shape)[], valueAt: (key: keyof Shape, index: number) => unknown): Shape {
  return Object.fromEntries(keys.map((key, index) => [key, valueAt(key, index)])) as Shape;
}
