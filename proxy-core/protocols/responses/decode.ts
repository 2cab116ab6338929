import type { AnswerDecoder, AnswerEvent } from '../events';
import { holdsError, readFailure } from '../failure';
import { asArray, asObject, asString, isObject, type JsonObject } from '../json';
import { readOpenAiUsage } from '../usage';

const isCall = (item: JsonObject): boolean => item.type === 'function_call' || item.type === 'custom_tool_call';

/** Reads OpenAI's Responses. */
export class ResponsesDecoder implements AnswerDecoder {
  private readonly callOfItem = new Map<unknown, number>();
  /** Items whose content came as deltas, and so must not be read again when they are done. */
  private readonly streamedItems = new Set<unknown>();

  frame(payload: JsonObject): AnswerEvent[] {
    if (holdsError(payload)) return [{ type: 'error', failure: readFailure(payload) }];
    const type = asString(payload.type);
    const index = payload.output_index;
    if (type.endsWith('.delta')) return [this.readDelta(type, index, asString(payload.delta))];
    switch (type) {
      case 'response.output_item.added':
        return this.openItem(index, asObject(payload.item));
      case 'response.output_item.done':
        return this.streamedItems.has(index) ? [] : this.readItem(index, asObject(payload.item));
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        return readEnd({ status: type.slice('response.'.length), ...asObject(payload.response) });
      default:
        return [];
    }
  }

  whole(payload: JsonObject): AnswerEvent[] {
    const items = asArray(payload.output).flatMap((item, index) => this.readItem(index, asObject(item)));
    return [...items, ...readEnd(payload)];
  }

  private readDelta(type: string, index: unknown, text: string): AnswerEvent {
    this.streamedItems.add(index);
    if (type === 'response.output_text.delta' || type === 'response.refusal.delta') return { type: 'text', text };
    if (type.startsWith('response.reasoning')) return { type: 'reasoning', text };
    const call = this.callOfItem.get(index);
    return call === undefined ? { type: 'other_output' } : { type: 'tool_arguments', call, text };
  }

  private openItem(index: unknown, item: JsonObject): AnswerEvent[] {
    if (item.type === 'message' || item.type === 'reasoning' || this.callOfItem.has(index)) return [];
    if (!isCall(item)) return [{ type: 'other_output' }];
    const call = this.callOfItem.size;
    this.callOfItem.set(index, call);
    return [{ type: 'tool_call', call, id: asString(item.call_id), name: asString(item.name) }];
  }

  private readItem(index: unknown, item: JsonObject): AnswerEvent[] {
    const events = this.openItem(index, item);
    const call = this.callOfItem.get(index);
    if (call !== undefined)
      return [...events, { type: 'tool_arguments', call, text: asString(item.arguments ?? item.input) }];
    const parts = [...asArray(item.summary), ...asArray(item.content)];
    const text = parts.map((part) => asString(asObject(part).text)).join('');
    return text ? [...events, { type: item.type === 'reasoning' ? 'reasoning' : 'text', text }] : events;
  }
}

function readEnd(response: JsonObject): AnswerEvent[] {
  const { usage } = response;
  const events: AnswerEvent[] = isObject(usage) ? [{ type: 'usage', counts: readOpenAiUsage(usage, response) }] : [];
  const stated = asString(response.status);
  if (stated === 'failed' || holdsError(response))
    return [...events, { type: 'error', failure: readFailure(response) }];
  if (stated !== 'incomplete') return [...events, { type: 'finish', reason: 'stop', stated }];
  const filtered = asObject(response.incomplete_details).reason === 'content_filter';
  return [...events, { type: 'finish', reason: filtered ? 'content_filter' : 'length', stated }];
}
