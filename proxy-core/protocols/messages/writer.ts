import { errorFrames, heartbeatFrame } from '../errors';
import type { Failure } from '../failure';
import { newId } from '../ids';
import type { JsonObject } from '../json';
import type { Answer, Block } from '../pivot/answer';
import { objectArguments } from '../pivot/arguments';
import type { AnswerWriter } from '../pivot/block-encoder';
import { parseExact, stringifyExact } from '../pivot/exact-json';
import { sseEvent } from '../sse';

export class MessagesWriter implements AnswerWriter {
  constructor(
    private readonly answer: Answer,
    private readonly model: string,
    private readonly stopSequences: readonly string[],
  ) {}

  /** Chat reports its counts last, and clients let those of `message_delta` replace these. */
  start(): string {
    const message = this.message([], { stop_reason: null, stop_sequence: null });
    return sseEvent({ type: 'message_start', message });
  }

  open(block: Block): string {
    return sseEvent({ type: 'content_block_start', index: block.index, content_block: contentBlock(block, '') });
  }

  grow(block: Block, piece: string): string {
    return sseEvent({ type: 'content_block_delta', index: block.index, delta: deltaOf(block, piece) });
  }

  close(block: Block): string {
    return sseEvent({ type: 'content_block_stop', index: block.index });
  }

  finish(): string {
    const totals = sseEvent({ type: 'message_delta', delta: this.stop(), usage: this.usage() });
    return totals + sseEvent({ type: 'message_stop' });
  }

  fail(failure: Failure): string {
    return errorFrames('messages', failure);
  }

  heartbeat(): string {
    return heartbeatFrame('messages');
  }

  whole(): string {
    const content = this.answer.blocks.map((block) => contentBlock(block, block.text));
    return stringifyExact(this.message(content, this.stop()));
  }

  private message(content: JsonObject[], stop: JsonObject): JsonObject {
    const { model } = this;
    return { id: newId('msg'), type: 'message', role: 'assistant', model, content, ...stop, usage: this.usage() };
  }

  /** The calls decide on `tool_use`, since engines finish a turn of calls with `stop` too. */
  private stop(): JsonObject {
    const { reason, hasCalls, stopSequence } = this.answer;
    if (reason === 'length') return { stop_reason: 'max_tokens', stop_sequence: null };
    if (reason === 'content_filter') return { stop_reason: 'refusal', stop_sequence: null };
    if (hasCalls) return { stop_reason: 'tool_use', stop_sequence: null };
    const matched = this.stopSequences.find((sequence) => sequence === stopSequence);
    return { stop_reason: matched ? 'stop_sequence' : 'end_turn', stop_sequence: matched ?? null };
  }

  /** Here `input_tokens` leaves the cache out. It and `output_tokens` cannot be null. */
  private usage(): JsonObject {
    const { counts, outputTokens } = this.answer;
    const { cached_tokens: read, cache_write_tokens: written, reasoning_tokens: thinking } = counts;
    return {
      input_tokens: Math.max(0, (counts.prompt_tokens ?? 0) - (read ?? 0) - (written ?? 0)),
      cache_creation_input_tokens: written,
      cache_read_input_tokens: read,
      output_tokens: outputTokens ?? 0,
      output_tokens_details: thinking === null ? null : { thinking_tokens: thinking },
    };
  }
}

function contentBlock(block: Block, text: string): JsonObject {
  if (block.kind === 'call') {
    return { type: 'tool_use', id: block.id, name: block.tool.name, input: parseExact(objectArguments(text)) };
  }
  return block.kind === 'text' ? { type: 'text', text } : { type: 'thinking', thinking: text, signature: '' };
}

function deltaOf({ kind }: Block, piece: string): JsonObject {
  if (kind === 'call') return { type: 'input_json_delta', partial_json: piece };
  return kind === 'text' ? { type: 'text_delta', text: piece } : { type: 'thinking_delta', thinking: piece };
}
