import type { Budget } from './config';
import type { Endpoint } from './kind';

export interface RunningRequest {
  request_id: string;
  ts_ms: number;
  model: string | null;
  endpoint: Endpoint;
  stream: boolean;
  user: string | null;
  client_kind: string;
  backend: string | null;
  state: 'waiting' | 'thinking' | 'tool_call' | 'writing';
  ttft_ms: number | null;
  /** Frames that carried output; not tokens. */
  frames: number;
}

export interface BudgetStatus extends Budget {
  scope: 'user' | 'backend';
  /** The user's or backend's id. */
  id: string;
  label: string;
  spent_micros: number;
  /** Held for requests that are still running. */
  reserved_micros: number;
  resets_ms: number;
}

/** The answer of `GET /v1/status`. */
export interface CoreStatus {
  status: 'ok';
  version: string;
  instance: string;
  host: string;
  port: number;
  /** What clients are given, ending in `/v1`. */
  base_url: string;
  /** Why the port is not open, in which case only the desktop window is served. */
  listen_error: string | null;
  running: number;
  dropped_rows: number;
  /** How many were set aside, and wait for the user to restore a backup or decline one. */
  damaged_databases: number;
  /** The engines and the traffic are made up, and the data folder will be thrown away. */
  demo: boolean;
}

/** What may have changed; a listener reads the matching route again. */
export type Topic = 'config' | 'status' | 'usage' | 'running' | 'journal' | 'conductor';

/** The `data` of each event of `GET /v1/events`. */
export type LiveEvent = { type: 'changed'; topic: Topic } | { type: 'budget'; percent: 80 | 100; budget: BudgetStatus };
