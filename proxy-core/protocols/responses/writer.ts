import { errorFrames, heartbeatFrame } from '../errors';
import type { Failure } from '../failure';
import { type JsonObject, parseObject } from '../json';
import type { Answer, Block } from '../pivot/answer';
import type { AnswerWriter } from '../pivot/block-encoder';
import { restoreDigits, stringifyExact } from '../pivot/exact-json';
import { sseEvent } from '../sse';
import { type Item, type ItemEvent, type ItemStatus, itemFor } from './items';

export class ResponsesWriter implements AnswerWriter {
  private readonly items: Item[] = [];
  /** The items that are done. */
  private readonly output: JsonObject[] = [];
  /** The number of the latest event. */
  private sequence = -1;

  constructor(
    private readonly answer: Answer,
    private readonly begun: JsonObject,
  ) {}

  start(): string {
    return this.event({ type: 'response.created', response: this.begun });
  }

  open(block: Block): string {
    const item = this.item(block);
    const added = { type: 'response.output_item.added', output_index: block.index, item: item.value('in_progress') };
    return this.event(added) + this.itemEvents(block, item.opening());
  }

  grow(block: Block, piece: string): string {
    const delta = this.item(block).delta(piece);
    return delta ? this.itemEvent(block, delta) : '';
  }

  close(block: Block): string {
    const status = this.statusOf(block);
    const closing = this.itemEvents(block, this.item(block).closing(status));
    const item = this.item(block).value(status);
    this.output.push(item);
    return closing + this.event({ type: 'response.output_item.done', output_index: block.index, item });
  }

  finish(): string {
    const response = this.finished(this.output);
    return this.event({ type: `response.${response.status}`, response });
  }

  fail(failure: Failure): string {
    const response = { ...this.begun, output: this.output, usage: this.usage() };
    return restoreDigits(errorFrames('responses', failure, { response, sequence_number: this.sequence }));
  }

  heartbeat(): string {
    if (this.items.length === 0) return this.event({ type: 'response.in_progress', response: this.begun });
    return heartbeatFrame('responses', { sequence_number: this.sequence++ });
  }

  whole(): string {
    return stringifyExact(this.finished(this.answer.blocks.map((block) => itemFor(block).value(this.statusOf(block)))));
  }

  private item(block: Block): Item {
    const item = this.items[block.index] ?? itemFor(block);
    this.items[block.index] = item;
    return item;
  }

  private event(event: ItemEvent): string {
    return restoreDigits(sseEvent({ ...event, sequence_number: ++this.sequence }));
  }

  /** Runs for every token, so it completes the event in place. */
  private itemEvent(block: Block, event: ItemEvent): string {
    event.item_id = this.item(block).id;
    event.output_index = block.index;
    event.sequence_number = ++this.sequence;
    return sseEvent(event);
  }

  private itemEvents(block: Block, events: ItemEvent[]): string {
    return events.map((event) => this.itemEvent(block, event)).join('');
  }

  /** A call whose arguments are whole is complete even where the answer was cut short. */
  private statusOf(block: Block): ItemStatus {
    const { wasCutShort, blocks } = this.answer;
    if (!wasCutShort) return 'completed';
    const whole = block.kind === 'call' ? parseObject(block.text) : block !== blocks.at(-1);
    return whole ? 'completed' : 'incomplete';
  }

  private finished(output: JsonObject[]): JsonObject {
    const { wasCutShort, reason } = this.answer;
    const response = { ...this.begun, output, usage: this.usage() };
    if (!wasCutShort) return { ...response, status: 'completed', completed_at: Math.floor(Date.now() / 1000) };
    const details = { reason: reason === 'length' ? 'max_output_tokens' : 'content_filter' };
    return { ...response, status: 'incomplete', incomplete_details: details };
  }

  /** Usage may be null as a whole, but none of its counts may. */
  private usage(): JsonObject | null {
    const { counts, outputTokens } = this.answer;
    if (counts.prompt_tokens === null && outputTokens === null) return null;
    const input = counts.prompt_tokens ?? 0;
    const output = outputTokens ?? 0;
    return {
      input_tokens: input,
      input_tokens_details: {
        cached_tokens: counts.cached_tokens ?? 0,
        cache_write_tokens: counts.cache_write_tokens ?? 0,
      },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: counts.reasoning_tokens ?? 0 },
      total_tokens: input + output,
    };
  }
}
