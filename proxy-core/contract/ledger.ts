import type { Endpoint } from './kind';
import type { AppliedRates, Extra } from './price';
import type { Mode } from './switches';

/** Not beside the journal's schemas, so that the ledger's threads start without loading zod. */
export const JOURNAL_DAYS = 30;

/** What an answer states besides text on the standard tier. The tokens are part of its prompt and completion counts. */
export interface Extras extends Partial<Record<Extra, number>> {
  /** Such as `flex` or `priority`. */
  tier?: string;
  /** A tool that the service ran, and charges for by a measure that the answer does not give. */
  unmetered_tool?: string;
}

/** Each count is the backend's own or null. The prompt includes cached and written tokens. */
export interface TokenCounts {
  prompt_tokens: number | null;
  cached_tokens: number | null;
  cache_write_tokens: number | null;
  /** Of those, the ones that Anthropic keeps for an hour, at a higher price. Only attempts store it. */
  cache_write_1h_tokens?: number | null;
  /** As stated. It includes reasoning, apart from `extra_output_tokens`. */
  completion_tokens: number | null;
  reasoning_tokens: number | null;
  /** Reasoning that the service left out of its completion count, charged at the output price. */
  extra_output_tokens: number | null;
  /** Only attempts store them. */
  extras?: Extras | null;
}

export type FinishReason =
  'stop' | 'length' | 'tool_calls' | 'content_filter' | 'timeout' | 'error' | 'abandoned' | 'refused';

export interface AttemptRecord extends TokenCounts {
  /** `follow_up` is a second request of the conductor. */
  purpose: 'first' | 'retry' | 'fallback' | 'follow_up';
  backend: string;
  backend_kind: string;
  backend_model: string;
  /** The route called upstream; it differs from the row's when the request was translated. */
  endpoint: Endpoint;
  /** `skipped` was never sent (cap, budget, allow-list); `cut` was stopped by the conductor. */
  outcome: 'ok' | 'failed' | 'abandoned' | 'skipped' | 'cut';
  upstream_status: number | null;
  error_type: string | null;
  error_message: string | null;
  /** From the request's arrival. */
  started_ms: number;
  duration_ms: number;
  produced_output: boolean;
  /** The rates applied, off-peak already chosen. */
  rates: AppliedRates | null;
  offpeak: boolean;
  cost_micros: number | null;
  /** What counts against budgets: the cost or, when a paid attempt ended without usage, the amount reserved. */
  budget_micros: number;
}

/** By the request's id, or by equal token counts at the same moment. */
export type JoinKind = 'exact' | 'approximate';

/** Null until the engine's plugin has reported the request. */
interface PluginColumns {
  l2_join: JoinKind | null;
  preemptions: number | null;
  engine_finish: string | null;
  /** The model's logits held NaNs. */
  corrupted: boolean | null;
  /** The rounds of speculative decoding. */
  blocks: number | null;
  draft_tokens: number | null;
  draft_accepted: number | null;
  engine_version: string | null;
}

/** One request, refusals included. It never holds a prompt or an answer. */
export interface LedgerRow extends TokenCounts, PluginColumns {
  /** Arrival. */
  ts_ms: number;
  request_id: string;
  /** As the client wrote it. */
  model: string | null;
  client_id: string;
  client_kind: string;
  user: string | null;
  endpoint: Endpoint;
  stream: boolean;
  max_tokens: number | null;

  status: number;
  finish_reason: FinishReason | null;
  error_type: string | null;
  error_message: string | null;
  tool_calls: number;
  thinking: boolean;

  route: 'prefix' | 'pool' | 'rule' | 'listed' | null;
  backend: string | null;
  backend_kind: string | null;
  backend_model: string | null;
  public_model: string | null;
  retries: number;
  fallback_from: string | null;
  upstream_status: number | null;

  usage_source: 'backend' | 'none';
  /** An attempt produced output without usage, or had no price while another had: the sums are a floor. */
  partial: boolean;
  cost_micros: number | null;

  ttft_ms: number | null;
  decode_ms: number | null;
  decode_tps: number | null;
  total_ms: number;
  proxy_ms: number | null;
  queue_ms: number;
  prompt_ms: number | null;
  prefill_tps: number | null;

  model_served: string | null;
  profile: string | null;
  profile_version: number | null;
  conductor_mode: Mode;
  conductor_acts: number;
  conductor_hidden_tokens: number | null;
  conductor_acted: boolean;

  system_fingerprint: string | null;
  /** What translation had to leave out, as sentences. */
  notes: string[];
  attempts: AttemptRecord[];
}

/** A row's `client_id`, from the hex SHA-256 of the caller's key; empty for a caller without one. */
export const clientIdOf = (hash: string): string => (hash ? `k:${hash.slice(0, 12)}` : 'anon');

export interface Page<Row> {
  data: Row[];
  next: string | null;
}

/** Sums of `budget_micros`. */
export interface Spend {
  by_client_id: Record<string, number>;
  by_backend: Record<string, number>;
}

/** The part of the ledger that the relay depends on. */
export interface LedgerSink {
  /** Never blocks and never throws. */
  record(row: LedgerRow): void;
  /** Of requests that arrived from `since_ms` on, a local midnight. Covers just the rows recorded before the call. */
  spendSince(since_ms: number, until_ms?: number): Promise<Spend>;
}
