import type { DatabaseFormat } from '../storage/own-database';
import { JOURNAL_SCHEMA } from './journal-schema';
import { COLUMNS } from './stored-row';

const viewColumn = (column: string, index: number) =>
  column === 'ts_ms' || column === 'request_id' ? column : `json_extract(fields, '$[${index}]') AS ${column}`;

/** Sums over `span` quarter hours from `start`, which counts quarter hours since 1970. Never pruned. */
const rollupTable = (name: string) => `
  CREATE TABLE ${name} (
    span INTEGER, start INTEGER, slice INTEGER,
    requests INTEGER, unpriced INTEGER, unmeasured INTEGER, cost_micros INTEGER, total_tokens INTEGER,
    errors INTEGER, refused INTEGER, cancelled INTEGER, failed_attempts INTEGER, budget_micros INTEGER,
    prompt_tokens INTEGER, cached_tokens INTEGER, cache_write_tokens INTEGER, completion_tokens INTEGER,
    reasoning_tokens INTEGER, extra_output_tokens INTEGER, cacheable_tokens INTEGER,
    ttft_ms TEXT, decode_tps TEXT, prefill_tps TEXT,
    PRIMARY KEY (span, start, slice)
  ) WITHOUT ROWID`;

const USAGE_SCHEMA = `
  CREATE TABLE stored_requests (id INTEGER PRIMARY KEY, ts_ms INTEGER, request_id TEXT, fields TEXT);
  CREATE INDEX requests_by_time ON stored_requests (ts_ms);
  CREATE INDEX requests_by_id ON stored_requests (request_id);

  -- For people who query the file themselves. A migration that adds columns creates it anew.
  CREATE VIEW requests AS SELECT id, ${COLUMNS.map(viewColumn).join(', ')} FROM stored_requests;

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

  ${rollupTable('rollups')};
  -- The same over all slices together, so that a view without a filter costs the same however many there are.
  ${rollupTable('overall_rollups')};
`;

export const LEDGER_FORMAT: DatabaseFormat = {
  name: 'the ledger',
  fileName: 'ledger.db',
  applicationId: 0x54444c47, // "TDLG"
  migrations: [USAGE_SCHEMA + JOURNAL_SCHEMA],
  mainTable: 'overall_rollups',
  // The conductor's excerpts expire and can be erased, so no backup may hold on to them.
  leaveOut: 'DELETE FROM conductor_texts',
};
