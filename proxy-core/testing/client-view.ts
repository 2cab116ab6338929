import { expect } from 'vitest';
import { asArray, asObject, asString, type JsonObject } from '../protocols/json';
import { DONE } from '../protocols/sse';
import { payloadsOf, sdkClientsReading } from './sdk-clients';

export type Protocol = 'chat' | 'messages' | 'responses';

/** What a client makes of a stream. Of one that failed, only that. */
export interface ClientView {
  failed: boolean;
  text?: string;
  reasoning?: string;
  /** Messages has only parsed arguments, so every call's are given as `JSON.stringify` writes them, if they parse. */
  calls?: [name: string, args: string][];
  usage?: [prompt: number, completion: number] | undefined;
}

/** Checks that the text is one well-formed stream, then reads it with the protocol's official SDK. */
export function readAsClient(protocol: Protocol, stream: string): Promise<ClientView> {
  return READERS[protocol](stream, payloadsOf(stream));
}

const REQUEST = { model: 'm', messages: [], max_tokens: 1 };
const count = <Item>(items: Item[], test: (item: Item) => unknown): number => items.filter(test).length;
const countOf = (events: JsonObject[], pattern: RegExp): number =>
  count(events, ({ type }) => pattern.test(String(type)));

function tidy(args: string): string {
  try {
    return JSON.stringify(JSON.parse(args));
  } catch {
    return args;
  }
}

const READERS: Record<Protocol, (stream: string, events: JsonObject[]) => Promise<ClientView>> = {
  async chat(stream, chunks) {
    const choices = chunks.flatMap((chunk) => asArray(chunk.choices).map(asObject));
    const deltas = choices.map(({ delta }) => asObject(delta));
    const failed = Boolean(chunks.at(-1)?.error);
    expect(stream.indexOf(DONE), 'one [DONE], last').toBe(stream.length - DONE.length);
    expect(new Set(chunks.flatMap(({ id }) => id ?? [])).size, 'ids').toBeLessThanOrEqual(1);
    expect(
      count(chunks, ({ error }) => error),
      'error frames',
    ).toBe(failed ? 1 : 0);
    expect(
      count(deltas, ({ role }) => role),
      'role deltas',
    ).toBe(Math.min(deltas.length, 1));
    expect(
      count(chunks, ({ usage }) => usage),
      'usage frames',
    ).toBeLessThanOrEqual(1);
    expect(
      count(choices, ({ finish_reason }) => finish_reason),
      'finishes',
    ).toBeOneOf(failed ? [0, 1] : [1]);
    if (failed) return { failed };

    const {
      choices: [choice],
      usage,
    } = await sdkClientsReading(stream).openai.chat.completions.stream(REQUEST).finalChatCompletion();
    return {
      failed,
      text: choice?.message.content ?? '',
      reasoning: deltas.map((delta) => asString(delta.reasoning_content ?? delta.reasoning)).join(''),
      calls: (choice?.message.tool_calls ?? []).map(({ function: called }) => [called.name, tidy(called.arguments)]),
      usage: usage && [usage.prompt_tokens, usage.completion_tokens],
    };
  },

  async messages(stream, events) {
    const failed = events.at(-1)?.type === 'error';
    expect(countOf(events, /^(message_stop|error)$/), 'endings').toBe(1);
    expect(countOf(events, /^message_start$/), 'starts').toBeOneOf(failed ? [0, 1] : [1]);
    if (failed) return { failed };

    expect(countOf(events, /^message_delta$/), 'finishes').toBe(1);
    expect(countOf(events, /^content_block_stop$/), 'closed blocks').toBe(countOf(events, /^content_block_start$/));
    const { content, usage } = await sdkClientsReading(stream).anthropic.messages.stream(REQUEST).finalMessage();
    return {
      failed,
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      reasoning: content.map((block) => (block.type === 'thinking' ? block.thinking : '')).join(''),
      calls: content.flatMap((block) => (block.type === 'tool_use' ? [[block.name, JSON.stringify(block.input)]] : [])),
      usage: usage.input_tokens ? [usage.input_tokens, usage.output_tokens] : undefined,
    };
  },

  async responses(stream, events) {
    const failed = events.at(-1)?.type === 'response.failed';
    expect(countOf(events, /^response\.(completed|incomplete|failed)$/), 'endings').toBe(1);
    expect(countOf(events, /^response\.created$/), 'starts').toBe(1);
    expect(events.map(({ sequence_number }) => sequence_number)).toEqual(events.map((_, at) => at));
    if (failed) return { failed };

    const { output, usage } = await sdkClientsReading(stream)
      .openai.responses.stream({ model: 'm', input: '' })
      .finalResponse();
    const textOf = (type: string) =>
      output
        .flatMap((item) => (item.type === type ? asArray(asObject(item).content) : []))
        .map((part) => asObject(part).text)
        .join('');
    return {
      failed,
      text: textOf('message'),
      reasoning: textOf('reasoning'),
      calls: output.flatMap((item) => (item.type === 'function_call' ? [[item.name, tidy(item.arguments)]] : [])),
      usage: usage ? [usage.input_tokens, usage.output_tokens] : undefined,
    };
  },
};
