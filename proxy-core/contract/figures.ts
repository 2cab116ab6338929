// What an engine and its machine say of themselves. Shares run from 0 to 1, and what is not stated is null.

export const ENGINE_FIGURES = [
  'running',
  'waiting',
  'kv_usage',
  'kv_tokens',
  'kv_capacity',
  'decode_tps',
  'prefill_tps',
  'cache_hit_rate',
  'ttft_ms',
  'queue_ms',
  'prefill_ms',
  'decode_ms',
  'preemptions',
  'spec_accept_rate',
  'spec_accept_length',
] as const;
export type EngineFigure = (typeof ENGINE_FIGURES)[number];

/** Times are means per request. They, the rates and `preemptions` cover `window_ms`. */
export interface EngineFigures extends Record<EngineFigure, number | null> {
  /** The share of drafts whose first, second, … token was accepted. */
  spec_by_position: number[] | null;
  window_ms: number;
}

export const NO_ENGINE_FIGURES: EngineFigures = {
  ...(Object.fromEntries(ENGINE_FIGURES.map((figure) => [figure, null])) as Record<EngineFigure, null>),
  spec_by_position: null,
  window_ms: 0,
};

export interface LoadedModel {
  id: string;
  /** What it was loaded with, which is often far less than the model allows. */
  context_length: number | null;
  max_context_length: number | null;
  size_bytes: number | null;
  /** The part of its size that is on a GPU. */
  vram_bytes: number | null;
}

export interface GpuFigures {
  name: string;
  busy: number | null;
  memory_used_bytes: number | null;
  memory_total_bytes: number | null;
  celsius: number | null;
  watts: number | null;
}

/** The process that listens on the backend's port, with all that it has started. */
export interface ProcessFigures {
  pid: number;
  name: string;
  memory_bytes: number;
  /** How many cores it keeps busy. */
  cores: number | null;
}

export interface MachineFigures {
  cpu_busy: number | null;
  cores: number | null;
  memory_used_bytes: number | null;
  memory_total_bytes: number | null;
  disk_free_bytes: number | null;
  disk_read_per_second: number | null;
  disk_written_per_second: number | null;
  received_per_second: number | null;
  sent_per_second: number | null;
  gpus: GpuFigures[];
  process: ProcessFigures | null;
}

/** A sentence on a backend's card. */
export interface Advice {
  level: 'hint' | 'warning';
  /** Flags and variables stand between backticks. */
  text: string;
}
