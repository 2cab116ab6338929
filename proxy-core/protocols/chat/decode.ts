import { addKnown, NO_COUNTS } from '../../contract/counts';
import type { TokenCounts } from '../../contract/ledger';
import type { AnswerDecoder, AnswerEvent, StopReason } from '../events';
import { holdsError, readFailure } from '../failure';
import { asArray, asCount, asObject, asString, isObject, type JsonObject } from '../json';
import { readOpenAiUsage } from '../usage';

const STOP_REASONS = new Map<string, StopReason>([
  ['length', 'length'],
  ['model_length', 'length'],
  ['tool_calls', 'tool_calls'],
  ['function_call', 'tool_calls'],
  ['content_filter', 'content_filter'],
]);
const FAILED_FINISHES = new Set(['error', 'abort', 'insufficient_system_resource']);

interface SeenCall {
  index: unknown;
  id: string;
  name: string;
  /** Its number, once it has been announced. */
  call?: number;
  /** Arguments that came ahead of the name. */
  early: string;
  hasArguments: boolean;
}

/** Reads chat completions and text completions. */
export class ChatDecoder implements AnswerDecoder {
  private readonly calls: SeenCall[] = [];
  private announced = 0;
  private statedCounts = NO_COUNTS;

  frame(payload: JsonObject): AnswerEvent[] {
    const events: AnswerEvent[] = [];
    const failed = holdsError(payload);
    for (const item of asArray(payload.choices)) {
      const choice = asObject(item);
      if (choice.index) {
        events.push({ type: 'other_output' });
        continue;
      }
      if (typeof choice.text === 'string' && !choice.delta) pushText(events, 'text', choice.text);
      else this.readMessage(asObject(choice.delta ?? choice.message), !choice.delta, events);
      if (!choice.finish_reason || failed) continue;
      // A call that never got a name is still the client's to answer.
      for (const seen of this.calls) if (seen.id || seen.hasArguments) this.announce(seen, events);
      events.push(readFinish(choice));
    }
    const counts = this.readCounts(payload);
    if (counts) events.push({ type: 'usage', counts });
    if (failed) events.push({ type: 'error', failure: readFailure(payload) });
    return events;
  }

  whole(payload: JsonObject): AnswerEvent[] {
    return this.frame(payload);
  }

  private readMessage(message: JsonObject, whole: boolean, events: AnswerEvent[]): void {
    // Some vLLM versions send the same text under both names.
    pushText(events, 'reasoning', message.reasoning_content || message.reasoning);
    if (Array.isArray(message.content)) readParts(message.content, 'text', events);
    else pushText(events, 'text', message.content);
    pushText(events, 'text', message.refusal);
    for (const call of asArray(message.tool_calls)) this.readCall(asObject(call), whole, events);
    if (message.audio || message.function_call || asArray(message.images).length > 0) {
      events.push({ type: 'other_output' });
    }
  }

  private readCall(piece: JsonObject, whole: boolean, events: AnswerEvent[]): void {
    const called = asObject(piece.function ?? piece.custom);
    const id = asString(piece.id);
    const name = asString(called.name);
    const given = called.arguments ?? called.input;
    const text = isObject(given) ? JSON.stringify(given) : asString(given);
    let seen = whole ? undefined : this.continuedCall(piece.index, id, name);
    if (!seen) {
      seen = { index: piece.index, id, name, early: '', hasArguments: false };
      this.calls.push(seen);
    }
    const nameGrows = name !== '' && name !== seen.name && !seen.hasArguments;
    seen.hasArguments ||= text !== '';
    if (seen.call !== undefined) {
      if (nameGrows) {
        // A name may come in pieces, as its arguments do.
        seen.name += name;
        events.push({ type: 'tool_call', call: seen.call, id: seen.id, name: seen.name });
      }
      if (text) events.push({ type: 'tool_arguments', call: seen.call, text });
      return;
    }
    // Messages and Responses name a call as they open it, while chat may send the id first.
    seen.id ||= id;
    seen.name = name;
    seen.early += text;
    if (name || whole) this.announce(seen, events);
  }

  private announce(seen: SeenCall, events: AnswerEvent[]): void {
    if (seen.call !== undefined) return;
    const call = this.announced++;
    seen.call = call;
    events.push({ type: 'tool_call', call, id: seen.id, name: seen.name });
    if (seen.early) events.push({ type: 'tool_arguments', call, text: seen.early });
  }

  /** Services omit the index, or reuse 0 for every call; a new id, or else a new name, then starts the next one. */
  private continuedCall(index: unknown, id: string, name: string): SeenCall | undefined {
    if (typeof index === 'number') {
      const continues = (seen: SeenCall) =>
        !name || !seen.name || (id ? seen.id === id : seen.name === name || !seen.hasArguments);
      return this.calls.findLast((seen) => seen.index === index && continues(seen));
    }
    const byId = id ? this.calls.findLast((seen) => seen.id === id) : undefined;
    const last = this.calls.at(-1);
    return byId ?? (name && last?.name ? undefined : last);
  }

  private readCounts(payload: JsonObject): TokenCounts | undefined {
    const usage = payload.usage ?? asObject(payload.x_groq).usage;
    const { timings } = payload;
    if (isObject(usage)) {
      const counts = readOpenAiUsage(usage, payload);
      // Ollama's text completions carry all-zero usage until the last frame.
      if (counts.prompt_tokens || counts.completion_tokens) this.statedCounts = counts;
    } else if (!timings) {
      return undefined;
    }
    const counts = isObject(timings) ? withTimings(this.statedCounts, timings) : this.statedCounts;
    return counts === NO_COUNTS ? undefined : counts;
  }
}

/** llama-server's own counts, where `usage` is missing or leaves the cache out. */
function withTimings(counts: TokenCounts, timings: JsonObject): TokenCounts {
  const cached = asCount(timings.cache_n);
  return {
    ...counts,
    prompt_tokens: counts.prompt_tokens ?? addKnown(asCount(timings.prompt_n), cached),
    cached_tokens: counts.cached_tokens ?? cached,
    completion_tokens: counts.completion_tokens ?? asCount(timings.predicted_n),
  };
}

function pushText(events: AnswerEvent[], type: 'text' | 'reasoning', text: unknown): void {
  if (typeof text === 'string' && text !== '') events.push({ type, text });
}

/** Mistral sends content as parts, with reasoning nested inside them. */
function readParts(parts: readonly unknown[], type: 'text' | 'reasoning', events: AnswerEvent[]): void {
  for (const item of parts) {
    const part = asObject(item);
    if (part.type === 'thinking') readParts(asArray(part.thinking), 'reasoning', events);
    else pushText(events, type, part.text);
  }
}

function readFinish(choice: JsonObject): AnswerEvent {
  const stated = asString(choice.finish_reason);
  if (FAILED_FINISHES.has(stated)) {
    const message = `The backend ended the answer with finish_reason "${stated}".`;
    const failure = isObject(choice.error) ? readFailure(choice) : { status: 502, code: 'upstream_error', message };
    return { type: 'error', failure };
  }
  const reason = STOP_REASONS.get(stated) ?? 'stop';
  // vLLM and SGLang name the stop string that matched; a number there is a token id.
  const stopSequence = asString(choice.stop_reason ?? choice.matched_stop);
  return stopSequence ? { type: 'finish', reason, stated, stopSequence } : { type: 'finish', reason, stated };
}
