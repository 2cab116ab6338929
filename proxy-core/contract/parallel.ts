import type { Advice, EngineFigures, LoadedModel, MachineFigures } from './figures';
import type { BackendHealth } from './fleet';
import type { RunningRequest } from './live';
import type { Outcome } from './usage';

export const LANE_STATES = ['waiting', 'thinking', 'tool_call', 'writing', 'done'] as const;
export type LaneState = (typeof LANE_STATES)[number];

export const HISTORY_SECONDS = 300;

/** A request that is running, or has just ended. */
export interface Lane extends Omit<RunningRequest, 'state'> {
  state: LaneState;
  /** Set once it is done. */
  outcome: Outcome | null;
  session: string | null;
  /** The `X-Tandem-Relay-Id` of a proxy in front of this one. */
  relay_id: string | null;
  /** Output tokens. Null while only `frames` is known. */
  tokens: number | null;
  /** Tokens a second, over the last two seconds. */
  decode_now: number | null;
  decode_average: number | null;
  /** Stands in for `decode_now` while `tokens` is null. */
  frames_now: number | null;
  cost_micros: number | null;
  /** The cost leaves something out, as it does the prompt until that has been counted. */
  cost_partial: boolean;
  elapsed_ms: number;
}

/** What the relay has measured itself. */
export interface Traffic {
  /** Over the last two whole seconds, without the `uncounted` lanes. */
  decode_now: number | null;
  /** Running lanes whose frames cannot be counted as tokens. */
  uncounted: number;
  states: Record<LaneState, number>;
  /** These three cover five minutes. */
  ttft_p50_ms: number | null;
  ttft_p90_ms: number | null;
  cache_hit_rate: number | null;
  /** Of the answers that ended in the last minute. Null when there were some, and none has a cost. */
  cost_minute_micros: number | null;
  /** How many of those have no cost. */
  costless_minute: number;
}

export interface BackendCard extends Traffic {
  id: string;
  label: string;
  kind_label: string;
  version: string | null;
  health: BackendHealth;
  max_inflight: number | null;
  /** Output tokens in each whole second of the last five minutes, oldest first. */
  history: number[];
  engine: (EngineFigures & { source: 'metrics' | 'plugin' }) | null;
  /** Null for an engine that does not say. */
  loaded: LoadedModel[] | null;
  machine: (MachineFigures & { source: 'same' | 'exporter' }) | null;
  advice: Advice[];
}

/** The answer of `GET /v1/dashboard/parallel`. */
export interface ParallelView extends Traffic {
  at_ms: number;
  /** Oldest first. */
  lanes: Lane[];
  backends: BackendCard[];
}
