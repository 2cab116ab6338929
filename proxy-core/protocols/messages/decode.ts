import { addCounts, NO_COUNTS } from '../../contract/counts';
import type { TokenCounts } from '../../contract/ledger';
import type { AnswerDecoder, AnswerEvent, StopReason } from '../events';
import { readAnthropicExtras } from '../extras';
import { holdsError, readFailure } from '../failure';
import { asArray, asCount, asObject, asString, isObject, type JsonObject } from '../json';

const STOP_REASONS = new Map<string, StopReason>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['tool_use', 'tool_calls'],
  ['refusal', 'content_filter'],
]);

/** Reads Anthropic's Messages. */
export class MessagesDecoder implements AnswerDecoder {
  private readonly callOfBlock = new Map<unknown, number>();
  private usage: JsonObject = {};

  frame(payload: JsonObject): AnswerEvent[] {
    if (holdsError(payload)) return [{ type: 'error', failure: readFailure(payload) }];
    switch (payload.type) {
      case 'message_start':
        // Provisional, so it counts only once `message_delta` has had its say.
        this.usage = asObject(asObject(payload.message).usage);
        return [];
      case 'content_block_start':
        return this.readBlock(payload.index, asObject(payload.content_block));
      case 'content_block_delta':
        return [this.readDelta(payload.index, asObject(payload.delta))];
      case 'message_delta':
        return this.readEnd(asObject(payload.delta), payload.usage);
      default:
        return [];
    }
  }

  whole(payload: JsonObject): AnswerEvent[] {
    if (holdsError(payload)) return this.frame(payload);
    const blocks = asArray(payload.content).flatMap((block, index) => this.readBlock(index, asObject(block)));
    return [...blocks, ...this.readEnd(payload, payload.usage)];
  }

  private readBlock(index: unknown, block: JsonObject): AnswerEvent[] {
    if (block.type === 'text') return block.text ? [{ type: 'text', text: asString(block.text) }] : [];
    if (block.type === 'thinking') return block.thinking ? [{ type: 'reasoning', text: asString(block.thinking) }] : [];
    if (block.type !== 'tool_use') return [{ type: 'other_output' }];
    const call = this.callOfBlock.size;
    this.callOfBlock.set(index, call);
    const opened: AnswerEvent = { type: 'tool_call', call, id: asString(block.id), name: asString(block.name) };
    const input = JSON.stringify(asObject(block.input));
    return input === '{}' ? [opened] : [opened, { type: 'tool_arguments', call, text: input }];
  }

  private readDelta(index: unknown, delta: JsonObject): AnswerEvent {
    if (delta.type === 'text_delta') return { type: 'text', text: asString(delta.text) };
    if (delta.type === 'thinking_delta') return { type: 'reasoning', text: asString(delta.thinking) };
    const call = this.callOfBlock.get(index);
    return call === undefined
      ? { type: 'other_output' }
      : { type: 'tool_arguments', call, text: asString(delta.partial_json) };
  }

  private readEnd(end: JsonObject, usage: unknown): AnswerEvent[] {
    const events: AnswerEvent[] = [];
    const stated = asString(end.stop_reason);
    if (stated) events.push({ type: 'finish', reason: STOP_REASONS.get(stated) ?? 'stop', stated });
    if (isObject(usage)) {
      const known = Object.entries(usage).filter(([, value]) => value !== null);
      this.usage = { ...this.usage, ...Object.fromEntries(known) };
      events.push({
        type: 'usage',
        counts: { ...countAllPasses(this.usage), extras: readAnthropicExtras(this.usage) },
      });
    }
    return events;
  }
}

/** A server-side compaction is billed too, and is counted only under `iterations`. */
function countAllPasses(usage: JsonObject): TokenCounts {
  const stated = readUsage(usage);
  const passes = asArray(usage.iterations).map((pass) => readUsage(asObject(pass)));
  if (passes.length === 0) return stated;
  const forAnHour = passes.reduce((sum, pass) => sum + (pass.cache_write_1h_tokens ?? 0), 0);
  return {
    ...passes.reduce(addCounts),
    cache_write_1h_tokens: forAnHour || stated.cache_write_1h_tokens,
    reasoning_tokens: stated.reasoning_tokens,
  };
}

/** Here `input_tokens` leaves out what was read from or written to the cache. */
function readUsage(usage: JsonObject): TokenCounts {
  const input = asCount(usage.input_tokens);
  const cached = asCount(usage.cache_read_input_tokens);
  const written = asCount(usage.cache_creation_input_tokens);
  return {
    ...NO_COUNTS,
    prompt_tokens: input === null ? null : input + (cached ?? 0) + (written ?? 0),
    cached_tokens: cached,
    cache_write_tokens: written,
    cache_write_1h_tokens: asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
    completion_tokens: asCount(usage.output_tokens),
    reasoning_tokens: asCount(asObject(usage.output_tokens_details).thinking_tokens),
  };
}
