export const ENDPOINTS = ['chat', 'completions', 'embeddings', 'responses', 'messages', 'count_tokens'] as const;
export type Endpoint = (typeof ENDPOINTS)[number];

export interface TimeoutSeconds {
  connect: number;
  first_byte: number;
  idle: number;
}

/** What forms and the config store need to know of a backend kind. */
export interface KindInfo {
  id: string;
  label: string;
  cloud: boolean;
  /** Filled in when a backend gives no URL. Only cloud kinds have one. */
  default_url: string | null;
  /** Where the engine listens when started without options. */
  usual_port: number | null;
  /** Routes that the service has itself. */
  endpoints: Endpoint[];
  /** Of those, the ones that may be missing or faulty. */
  doubtful_endpoints: readonly Endpoint[];
  timeouts: TimeoutSeconds;
  /** Whether a price's `offpeak` block is ever applied. */
  has_offpeak: boolean;
  /** Whether a final assistant message can be continued, which closing a reasoning loop needs. */
  can_continue: boolean;
}
