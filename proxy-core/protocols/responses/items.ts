import { newId } from '../ids';
import type { JsonObject } from '../json';
import type { Block } from '../pivot/answer';
import { objectArguments } from '../pivot/arguments';
import { parseExact } from '../pivot/exact-json';
import { InputPreview, unwrapInput } from './custom-input';

export type ItemStatus = 'in_progress' | 'completed' | 'incomplete';
export type ItemEvent = { type: string } & JsonObject;
type Call = Extract<Block, { kind: 'call' }>;

/** How one kind of output item looks, and the events that come between its `added` and its `done`. */
export interface Item {
  id: string;
  /** Empty while it is in progress. */
  value(status: ItemStatus): JsonObject;
  opening(): ItemEvent[];
  delta(piece: string): ItemEvent | undefined;
  closing(status: ItemStatus): ItemEvent[];
}

export function itemFor(block: Block): Item {
  if (block.kind !== 'call') return block.kind === 'text' ? message(block) : reasoning(block);
  return { function: functionCall, custom: customCall, search: toolSearch }[block.tool.form](block);
}

/** An item whose content is one part of text. */
function textItem(block: Block, id: string, head: JsonObject, emptyPart: ItemEvent, logprobs?: []): Item {
  const part = () => ({ ...emptyPart, text: block.text });
  const deltaType = `response.${emptyPart.type}.delta`;
  return {
    id,
    value: (status) => ({ id, ...head, status, content: status === 'in_progress' ? [] : [part()] }),
    opening: () => [{ type: 'response.content_part.added', content_index: 0, part: emptyPart }],
    delta: (delta) => ({ type: deltaType, content_index: 0, delta, logprobs }),
    closing: () => [
      { type: `response.${emptyPart.type}.done`, content_index: 0, text: block.text, logprobs },
      { type: 'response.content_part.done', content_index: 0, part: part() },
    ],
  };
}

function message(block: Block): Item {
  const part = { type: 'output_text', text: '', annotations: [], logprobs: [] };
  return textItem(block, newId('msg'), { type: 'message', role: 'assistant' }, part, []);
}

function reasoning(block: Block): Item {
  return textItem(block, newId('rs'), { type: 'reasoning', summary: [] }, { type: 'reasoning_text', text: '' });
}

function functionCall(call: Call): Item {
  const id = newId('fc');
  const { name, namespace } = call.tool;
  // Engines send no arguments at all for a tool that takes none, and clients parse them regardless.
  const filler = (status: ItemStatus) => (status === 'completed' && call.text.trim() === '' ? '{}' : '');
  const args = (status: ItemStatus) => (status === 'in_progress' ? '' : call.text + filler(status));
  const delta = (piece: string) => ({ type: 'response.function_call_arguments.delta', delta: piece });
  return {
    id,
    value: (status) => ({
      id,
      type: 'function_call',
      status,
      call_id: call.id,
      name,
      namespace,
      arguments: args(status),
    }),
    opening: () => [],
    delta,
    closing: (status) => [
      ...(filler(status) ? [delta(filler(status))] : []),
      { type: 'response.function_call_arguments.done', name, arguments: args(status) },
    ],
  };
}

function customCall(call: Call): Item {
  const id = newId('ctc');
  const { name, namespace } = call.tool;
  const preview = new InputPreview();
  const delta = (text: string) => (text ? { type: 'response.custom_tool_call_input.delta', delta: text } : undefined);
  return {
    id,
    value(status) {
      const input = status === 'in_progress' ? '' : unwrapInput(call.text);
      return { id, type: 'custom_tool_call', status, call_id: call.id, name, namespace, input };
    },
    opening: () => [],
    delta: (piece) => delta(preview.push(piece)),
    closing() {
      const input = unwrapInput(call.text);
      const rest = delta(input.startsWith(preview.shown) ? input.slice(preview.shown.length) : '');
      return [...(rest ? [rest] : []), { type: 'response.custom_tool_call_input.done', input }];
    },
  };
}

function toolSearch(call: Call): Item {
  const id = newId('tsc');
  return {
    id,
    value(status) {
      const args = parseExact(objectArguments(status === 'in_progress' ? '' : call.text));
      return { id, type: 'tool_search_call', status, call_id: call.id, execution: 'client', arguments: args };
    },
    opening: () => [],
    delta: () => undefined,
    closing: () => [],
  };
}
