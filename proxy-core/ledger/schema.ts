import type { DatabaseFormat } from '../storage/own-database';

const USAGE_SCHEMA = `
  CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    ts_ms INTEGER, request_id TEXT, model TEXT, client_id TEXT, client_kind TEXT, user TEXT, endpoint TEXT,
    stream INTEGER, max_tokens INTEGER,
    status INTEGER, finish_reason TEXT, error_type TEXT, error_message TEXT, tool_calls INTEGER, thinking INTEGER,
    route TEXT, backend TEXT, backend_kind TEXT, backend_model TEXT, public_model TEXT, retries INTEGER,
    fallback_from TEXT, upstream_status INTEGER,
    prompt_tokens INTEGER, cached_tokens INTEGER, cache_write_tokens INTEGER, completion_tokens INTEGER,
    reasoning_tokens INTEGER, extra_output_tokens INTEGER, usage_source TEXT, partial INTEGER, cost_micros INTEGER,
    ttft_ms REAL, decode_ms REAL, decode_tps REAL, total_ms REAL, proxy_ms REAL, queue_ms REAL, prompt_ms REAL,
    prefill_tps REAL,
    model_served TEXT, profile TEXT, profile_version INTEGER, conductor_mode TEXT, conductor_acts INTEGER,
    conductor_hidden_tokens INTEGER, conductor_acted INTEGER,
    system_fingerprint TEXT, notes TEXT, attempts TEXT
  );
  CREATE INDEX requests_by_time ON requests (ts_ms);
  CREATE INDEX requests_by_id ON requests (request_id);

  -- Each combination of filter values that has occurred.
  CREATE TABLE slices (
    id INTEGER PRIMARY KEY,
    backend TEXT, model TEXT, user TEXT, client TEXT, outcome TEXT, client_id TEXT,
    UNIQUE (backend, model, user, client, outcome, client_id)
  );

  -- One index for every filter. A request is listed under each backend and model that it tried.
  CREATE TABLE slice_requests (
    slice INTEGER, ts_ms INTEGER, request INTEGER,
    PRIMARY KEY (slice, ts_ms, request)
  ) WITHOUT ROWID;

  -- Sums over "span" quarter hours from "start", which counts quarter hours since 1970. Never pruned.
  CREATE TABLE rollups (
    span INTEGER, start INTEGER, slice INTEGER,
    requests INTEGER, unpriced INTEGER, unmeasured INTEGER, cost_micros INTEGER, total_tokens INTEGER,
    errors INTEGER, refused INTEGER, cancelled INTEGER, failed_attempts INTEGER, budget_micros INTEGER,
    prompt_tokens INTEGER, cached_tokens INTEGER, cache_write_tokens INTEGER, completion_tokens INTEGER,
    reasoning_tokens INTEGER, extra_output_tokens INTEGER, cacheable_tokens INTEGER,
    ttft_ms TEXT, decode_tps TEXT, prefill_tps TEXT,
    PRIMARY KEY (span, start, slice)
  ) WITHOUT ROWID;
`;

export const LEDGER_FORMAT: DatabaseFormat = {
  name: 'the ledger',
  applicationId: 0x54444c47, // "TDLG"
  migrations: [USAGE_SCHEMA],
};
