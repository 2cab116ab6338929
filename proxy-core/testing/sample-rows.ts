import { costMicros } from '../contract/cost';
import { addKnown } from '../contract/counts';
import type { AttemptRecord, LedgerRow, TokenCounts } from '../contract/ledger';
import { appendBatch } from '../ledger/append';
import { Batch } from '../ledger/batch';
import { openForWriting } from '../ledger/connection';

/** A good attempt, unless `fields` say otherwise. Its cost follows from its counts and rates. */
export function sampleAttempt(fields: Partial<AttemptRecord> = {}): AttemptRecord {
  // biome-ignore format: a line per group of fields
  const attempt: AttemptRecord = {
    purpose: 'first', backend: 'box', backend_kind: 'vllm', backend_model: 'small', endpoint: 'chat',
    outcome: 'ok', upstream_status: 200, error_type: null, error_message: null,
    started_ms: 0.3, duration_ms: 900, produced_output: true,
    prompt_tokens: 100, cached_tokens: null, cache_write_tokens: null, cache_write_1h_tokens: null, extras: null,
    completion_tokens: 20, reasoning_tokens: null, extra_output_tokens: null,
    rates: null, offpeak: false, cost_micros: null, budget_micros: 0,
  };
  Object.assign(attempt, fields);
  attempt.cost_micros = costMicros(attempt, attempt.rates);
  attempt.budget_micros = fields.budget_micros ?? attempt.cost_micros ?? 0;
  return attempt;
}

let rowsMade = 0;

/** A row whose route and sums agree with its attempts. */
export function sampleRow(fields: Partial<LedgerRow> = {}): LedgerRow {
  const { attempts = [sampleAttempt()], ts_ms = Date.now() } = fields;
  const last = attempts.at(-1);
  const sum = (key: Exclude<keyof TokenCounts, 'extras'> | 'cost_micros') =>
    attempts.reduce<number | null>((total, attempt) => addKnown(total, attempt[key] ?? null), null);
  const measured = sum('prompt_tokens') !== null;
  const model = last?.backend_model ?? null;
  // biome-ignore format: a line per group of fields
  const row: LedgerRow = {
    ts_ms, request_id: `${ts_ms.toString(36)}-${(rowsMade++).toString(36).padStart(8, '0')}`, model,
    client_id: 'anon', client_kind: 'curl', user: 'local', endpoint: 'chat', stream: true, max_tokens: null,
    status: 200, finish_reason: 'stop', error_type: null, error_message: null, tool_calls: 0, thinking: false,
    route: last ? 'listed' : null, backend: last?.backend ?? null, backend_kind: last?.backend_kind ?? null,
    backend_model: model, public_model: model, retries: 0, upstream_status: last?.upstream_status ?? null,
    fallback_from: last?.purpose === 'fallback' ? (attempts[0]?.backend ?? null) : null,
    prompt_tokens: sum('prompt_tokens'), cached_tokens: sum('cached_tokens'),
    cache_write_tokens: sum('cache_write_tokens'), completion_tokens: sum('completion_tokens'),
    reasoning_tokens: sum('reasoning_tokens'), extra_output_tokens: sum('extra_output_tokens'),
    usage_source: measured ? 'backend' : 'none', partial: false, cost_micros: sum('cost_micros'),
    ttft_ms: null, decode_ms: null, decode_tps: null, total_ms: last ? last.started_ms + last.duration_ms : 0.4,
    proxy_ms: 0.3, queue_ms: 0, prompt_ms: null, prefill_tps: null,
    model_served: model, profile: null, profile_version: null,
    conductor_mode: 'off', conductor_acts: 0, conductor_hidden_tokens: null, conductor_acted: false,
    system_fingerprint: null, notes: [], attempts,
    l2_join: null, preemptions: null, engine_finish: null, corrupted: null,
    blocks: null, draft_tokens: null, draft_accepted: null, engine_version: null,
  };
  return Object.assign(row, fields);
}

/** Stores rows as the writer does, but on this thread and in large batches. No core may have the file open. */
export function seedLedger(path: string, rows: Iterable<LedgerRow>): void {
  const db = openForWriting(path);
  db.pragma('synchronous = OFF');
  let batch = new Batch();
  const store = db.transaction(() => {
    appendBatch(db, batch.content);
    batch = new Batch();
  });
  for (const row of rows) {
    batch.add(row);
    if (batch.size === 2000) store();
  }
  store();
  db.close();
}
