import { NO_COUNTS } from '../contract/counts';
import type { Endpoint } from '../contract/kind';
import type { AttemptRecord, LedgerRow } from '../contract/ledger';
import type { Rates } from '../contract/price';
import { sampleAttempt, sampleRow } from './sample-rows';

const HOUR_MS = 3_600_000;

type Weighted<Value> = [weight: number, value: Value][];

function served(backend: string, kind: string, model: string, ttft_ms: number, tps: number, price?: number[]) {
  const [input = null, cached_input = null, output = null, cache_write = null] = price ?? [];
  const rates: Rates | null = price ? { input, cached_input, cache_write, output } : null;
  return { backend, kind, model, ttft_ms, tps, rates };
}

const FALLBACK = served('deepseek', 'deepseek', 'deepseek-flash', 900, 75, [0.3, 0.006, 1.2]);
const MODELS: Weighted<ReturnType<typeof served>> = [
  [26, served('gpu-box', 'vllm', 'qwen3-coder-30b', 240, 115, [0, 0, 0])],
  [9, served('gpu-box', 'vllm', 'gpt-oss-120b', 420, 62, [0, 0, 0])],
  [8, served('ollama', 'ollama', 'llama3.2:3b', 130, 88)],
  [4, served('ollama', 'ollama', 'gemma3:12b', 380, 34)],
  [1, served('ollama', 'ollama', 'mistral-small:24b', 700, 17)],
  [18, FALLBACK],
  [5, served('deepseek', 'deepseek', 'deepseek-v4-pro', 1500, 42, [1.32, 0.044, 3.96])],
  [6, served('openai', 'openai', 'gpt-5.4', 1900, 68, [2.5, 0.25, 15])],
  [7, served('openai', 'openai', 'gpt-5-mini', 800, 105, [0.25, 0.025, 2])],
  [10, served('anthropic', 'anthropic', 'claude-sonnet-4-6', 1300, 58, [3, 0.3, 15, 3.75])],
  [5, served('anthropic', 'anthropic', 'claude-haiku-4-5', 550, 130, [1, 0.1, 5, 1.25])],
  [1, served('anthropic', 'anthropic', 'claude-opus-4-6', 2200, 40, [5, 0.5, 25, 6.25])],
];

/** `rarely` makes about one request in ten thousand, for filters that match next to nothing. */
const CALLERS: Weighted<[user: string, client: string, endpoint: Endpoint, promptTokens: number]> = [
  [30, ['local', 'opencode', 'chat', 16_000]],
  [12, ['local', 'claude-code', 'messages', 24_000]],
  [3, ['local', 'curl', 'chat', 60]],
  [14, ['laptop', 'codex', 'responses', 14_000]],
  [7, ['laptop', 'opencode', 'chat', 12_000]],
  [15, ['ci', 'openai-sdk', 'chat', 3000]],
  [11, ['chat-server', 'open-webui', 'chat', 1200]],
  [5, ['workstation', 'hermes', 'chat', 8000]],
  [3, ['notebook', 'openai-sdk', 'chat', 700]],
  [0.01, ['rarely', 'curl', 'chat', 40]],
];

const TURNED_AWAY = { ...NO_COUNTS, outcome: 'failed', produced_output: false, duration_ms: 180 } as const;
const OVERLOADED = { upstream_status: 503, error_type: 'upstream_error', error_message: 'The server is overloaded.' };
const BROKE_OFF = { error_type: 'upstream_closed', error_message: 'The backend closed the stream before its end.' };

export interface TrafficOptions {
  count: number;
  days: number;
  end_ms?: number;
}

/** A small team's requests, oldest first: five backends, busy weekdays, and every kind of mishap. Always the same. */
export function* sampleTraffic({ count, days, end_ms = Date.now() }: TrafficOptions): Generator<LedgerRow> {
  const start_ms = end_ms - days * 24 * HOUR_MS;
  const weights = Array.from({ length: days * 24 }, (_, hour) => busyness(start_ms + hour * HOUR_MS));
  const total = weights.reduce((sum, weight) => sum + weight);
  const random = seededRandom();
  let [made, weightSoFar] = [0, 0];
  for (const [hour, weight] of weights.entries()) {
    weightSoFar += weight;
    const inHour = Math.round((count * weightSoFar) / total) - made;
    for (let index = 0; index < inHour; index++, made++) {
      yield request(Math.floor(start_ms + (hour + (index + random()) / inHour) * HOUR_MS), random);
    }
  }
}

function busyness(ms: number): number {
  const date = new Date(ms);
  const daytime = 0.1 + Math.max(0, Math.sin(((date.getUTCHours() - 6) / 16) * Math.PI));
  const mood = 1 + 0.7 * Math.sin(Math.floor(ms / HOUR_MS / 24) ** 2);
  return daytime * mood * (date.getUTCDay() % 6 === 0 ? 0.3 : 1);
}

// Merged with `Object.assign` where it runs for every row: spreading makes a million rows take twice as long.
function request(ts_ms: number, random: () => number): LedgerRow {
  const [user, client_kind, endpoint, promptTokens] = pick(CALLERS, random());
  const caller = { ts_ms, user, client_kind, endpoint, client_id: user === 'local' ? 'anon' : `k:${user}` };
  const around = (usual: number, spread: number) => usual * Math.exp((random() + random() + random() - 1.5) * spread);
  const asked = pick(MODELS, random());
  const luck = random();
  const model = luck < 0.02 ? FALLBACK : asked;

  const prompt_tokens = Math.ceil(around(promptTokens, 1.5));
  const completion_tokens = Math.ceil(around(350, 2));
  const ttft_ms = Math.round(around(model.ttft_ms, 1));
  const decode_ms = Math.ceil((completion_tokens / around(model.tps, 0.3)) * 1000);
  const reports = model.kind !== 'ollama';
  const attemptAt = ({ backend, kind, model, rates }: typeof asked, fields: Partial<AttemptRecord>) =>
    sampleAttempt(Object.assign({ backend, backend_kind: kind, backend_model: model, rates, endpoint }, fields));
  const answer = {
    prompt_tokens,
    completion_tokens,
    cached_tokens: reports ? Math.floor(prompt_tokens * 0.95 * Math.sqrt(random())) : null,
    cache_write_tokens: model.rates?.cache_write ? Math.floor(prompt_tokens * 0.04) : null,
    reasoning_tokens: reports ? Math.floor(completion_tokens * 0.7 * random()) : null,
    duration_ms: ttft_ms + decode_ms,
  };
  const speed = { ttft_ms, decode_ms, decode_tps: Math.round(((completion_tokens - 1) / decode_ms) * 1e4) / 10 };

  if (luck < 0.02) {
    const failure = luck < 0.003 ? { ...answer, ...BROKE_OFF, outcome: 'failed' as const } : undefined;
    const first = attemptAt(asked, failure ?? { ...TURNED_AWAY, ...OVERLOADED });
    const second = attemptAt(model, { ...answer, purpose: 'fallback', started_ms: first.duration_ms + 1 });
    const late = { ...speed, ttft_ms: ttft_ms + second.started_ms };
    return sampleRow({ ...caller, ...late, model: asked.model, attempts: [first, second] });
  }
  if (luck < 0.03) {
    const attempts = [attemptAt(model, { ...TURNED_AWAY, ...OVERLOADED })];
    return sampleRow({ ...caller, ...OVERLOADED, status: 503, finish_reason: 'error', attempts });
  }
  if (luck < 0.04) {
    const reserved = model.rates?.output ? 20_000 : 0;
    const attempts = [attemptAt(model, { ...answer, ...NO_COUNTS, outcome: 'abandoned', budget_micros: reserved })];
    return sampleRow({ ...caller, ttft_ms, finish_reason: 'abandoned', attempts });
  }
  if (luck < 0.044) {
    const refusal = { error_type: 'model_not_found', error_message: 'No backend serves the model "gpt-9".' };
    return sampleRow({ ...caller, ...refusal, model: 'gpt-9', status: 404, finish_reason: 'refused', attempts: [] });
  }
  return sampleRow(Object.assign(caller, speed, { attempts: [attemptAt(model, answer)] }));
}

function pick<Value>(choices: Weighted<Value>, draw: number): Value {
  let left = draw * choices.reduce((sum, [weight]) => sum + weight, 0);
  for (const [weight, value] of choices) {
    left -= weight;
    if (left <= 0) return value;
  }
  return pick(choices, 0);
}

/** Park and Miller's generator. */
export function seededRandom(seed = 20_240_229): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
