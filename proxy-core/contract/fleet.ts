export type ProbeProblem =
  'refused' | 'unknown_host' | 'timeout' | 'certificate' | 'wrong_key' | 'wrong_path' | 'redirect' | 'other';

export interface DiscoveredModel {
  id: string;
  context_length: number | null;
}

/** The answer of Test connection. */
export interface ProbeResult {
  ok: boolean;
  status: number | null;
  latency_ms: number | null;
  /** A sentence that names the cause and what to try. */
  error: string | null;
  problem: ProbeProblem | null;
  models: DiscoveredModel[];
}

export interface BackendHealth {
  state: 'unknown' | 'up' | 'down' | 'off' | 'locked';
  error: string | null;
  latency_ms: number | null;
  checked_ms: number | null;
}

/** An engine found on its usual loopback port. */
export interface DetectedEngine {
  kind: string;
  url: string;
  models: DiscoveredModel[];
  /** The backend that already points there. */
  backend: string | null;
}

export interface RouteExplanation {
  model: string;
  step: 'prefix' | 'pool' | 'rule' | 'listed' | 'none';
  /** One sentence that says why. */
  reason: string;
  /** The first choice, then its fallbacks. */
  targets: { backend: string; model: string; enabled: boolean }[];
}

export interface TestMessageResult {
  ok: boolean;
  text: string;
  error: string | null;
  total_ms: number;
}
