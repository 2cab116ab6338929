import { addCounts, addKnown, NO_COUNTS } from '../contract/counts';
import type { AttemptRecord, FinishReason, LedgerRow } from '../contract/ledger';
import type { Failure } from '../protocols/failure';
import type { Attempt } from './attempt';
import type { Exchange } from './exchange';
import type { Meter } from './meter';

const MAX_TEXT_LENGTH = 300;

/** Text that a backend chose is kept short. */
export const errorText = (text: string | undefined): string | null => (text ? text.slice(0, MAX_TEXT_LENGTH) : null);

const rounded = (value: number | undefined): number | null =>
  value === undefined ? null : Math.round(value * 1000) / 1000;

/** Sums a finished request's attempts. `status` is the one that the client got. */
export function ledgerRowOf(exchange: Exchange, status: number, failure: Failure | undefined): LedgerRow {
  const { arrival, request, route, conductor } = exchange;
  const attempts = exchange.attempts.map(({ record }) => record).filter((record) => record !== undefined);
  const sent = exchange.attempts.filter(({ outcome }) => outcome !== 'skipped');
  const last = sent.at(-1);
  const answer = conductor.conductor_acted ? exchange.conducted : last?.meter;
  const target = last?.target ?? route?.target;
  const counts = attempts.reduce(addCounts, NO_COUNTS);
  const cost = attempts.reduce<number | null>((sum, attempt) => addKnown(sum, attempt.cost_micros), null);
  const streamed = sent.filter(({ answer, meter }) => answer?.streamed && meter.outputFrames > 0);
  const { decode_ms, decode_tps } = decodeSpeed(streamed);
  const { prompt_ms, prefill_tps } = prefillSpeed(sent);
  const firstOutputAt = streamed[0]?.meter.firstOutputAt;

  return {
    ts_ms: exchange.arrivedMs,
    request_id: exchange.id,
    model: request?.model ?? null,
    client_id: arrival.caller.clientId,
    client_kind: exchange.clientKind,
    user: arrival.caller.name,
    endpoint: arrival.endpoint,
    stream: request?.stream ?? false,
    max_tokens: request?.maxTokens ?? null,

    status,
    finish_reason: finishReasonOf(failure, answer),
    error_type: errorText(failure?.code),
    error_message: errorText(failure?.message),
    tool_calls: answer?.toolCalls ?? 0,
    thinking: sent.some(({ meter }) => meter.sawReasoning) || Boolean(counts.reasoning_tokens),

    route: route?.step ?? null,
    backend: target?.backend.id ?? null,
    backend_kind: target?.kind.id ?? null,
    backend_model: target?.model ?? null,
    public_model: (route?.members && target?.settings?.pool) || (target?.settings?.public_id ?? target?.model ?? null),
    retries: Math.max(0, sent.filter(({ purpose }) => purpose !== 'follow_up').length - 1),
    fallback_from: route && target !== route.target ? route.target.backend.id : null,
    upstream_status: last?.answer?.status ?? null,

    prompt_tokens: counts.prompt_tokens,
    cached_tokens: counts.cached_tokens,
    cache_write_tokens: counts.cache_write_tokens,
    completion_tokens: counts.completion_tokens,
    reasoning_tokens: counts.reasoning_tokens,
    extra_output_tokens: counts.extra_output_tokens,
    usage_source: sent.some(({ meter }) => meter.hasUsage) ? 'backend' : 'none',
    partial: attempts.some((attempt) => leavesGap(attempt, cost)),
    cost_micros: cost,

    ttft_ms: rounded(firstOutputAt && firstOutputAt - exchange.arrivedAt),
    decode_ms,
    decode_tps,
    total_ms: rounded(performance.now() - exchange.arrivedAt) ?? 0,
    proxy_ms: rounded(sent[0] && sent[0].startedAt - exchange.arrivedAt + (streamed[0]?.firstOutputDelay ?? 0)),
    queue_ms: 0,
    prompt_ms,
    prefill_tps,

    model_served: errorText(last?.meter.model),
    profile: conductor.profile,
    profile_version: conductor.profile_version,
    conductor_mode: conductor.conductor_mode,
    conductor_acts: conductor.conductor_acts,
    conductor_hidden_tokens: conductor.conductor_hidden_tokens,
    conductor_acted: conductor.conductor_acted,

    system_fingerprint: errorText(last?.meter.fingerprint),
    notes: exchange.notes,
    attempts,

    l2_join: null,
    preemptions: null,
    engine_finish: null,
    corrupted: null,
    blocks: null,
    draft_tokens: null,
    draft_accepted: null,
    engine_version: null,
  };
}

function leavesGap(attempt: AttemptRecord, rowCost: number | null): boolean {
  if (!attempt.produced_output) return false;
  return attempt.completion_tokens === null || (rowCost !== null && attempt.cost_micros === null);
}

function finishReasonOf(failure: Failure | undefined, answer: Meter | undefined): FinishReason | null {
  if (failure?.status === 499) return 'abandoned';
  if (!answer) return 'refused';
  if (failure) return failure.code.startsWith('timeout_') ? 'timeout' : 'error';
  const { finish, toolCalls } = answer;
  return finish === 'stop' && toolCalls > 0 ? 'tool_calls' : (finish ?? null);
}

/** Pauses between attempts are left out, and so are tokens that were produced before the first frame. */
function decodeSpeed(streamed: readonly Attempt[]): Pick<LedgerRow, 'decode_ms' | 'decode_tps'> {
  let ms = 0;
  let countedMs = 0;
  let tokens = 0;
  for (const { meter } of streamed) {
    const span = (meter.lastOutputAt ?? 0) - (meter.firstOutputAt ?? 0);
    const { completion_tokens, reasoning_tokens, extra_output_tokens } = meter.counts;
    ms += span;
    if (completion_tokens === null) continue;
    const unseen = meter.sawReasoning ? 0 : (reasoning_tokens ?? 0);
    tokens += completion_tokens + (extra_output_tokens ?? 0) - unseen - 1;
    countedMs += span;
  }
  return {
    decode_ms: streamed.length > 0 ? rounded(ms) : null,
    decode_tps: tokens > 0 && countedMs > 0 ? rounded((tokens / countedMs) * 1000) : null,
  };
}

function prefillSpeed(sent: readonly Attempt[]): Pick<LedgerRow, 'prompt_ms' | 'prefill_tps'> {
  let ms: number | undefined;
  let tokens = 0;
  for (const { meter } of sent) {
    const { prefill } = meter;
    if (!prefill) continue;
    ms = (ms ?? 0) + prefill.ms;
    tokens += prefill.tokens;
  }
  return { prompt_ms: rounded(ms), prefill_tps: ms && tokens ? rounded((tokens / ms) * 1000) : null };
}
