import { describe, expect, test } from 'vitest';
import { DONE, delta, finish } from '../testing/chat-frames';
import { payloadsOf, sdkClientsReading } from '../testing/sdk-clients';
import { errorBody, errorFrames, heartbeatFrame, wordedForClient } from './errors';
import { sseEvent } from './sse';

const BUSY = { status: 529, code: 'overloaded', message: 'Try "later"\nplease' };
const ASK = { model: 'm', max_tokens: 9, messages: [] };

test('an HTTP error has the shape of its protocol', () => {
  expect(JSON.parse(errorBody('messages', BUSY))).toEqual({
    type: 'error',
    error: { type: 'overloaded_error', code: 'overloaded', message: BUSY.message },
  });
  expect(JSON.parse(errorBody('responses', { ...BUSY, status: 429 }))).toEqual({
    error: { type: 'rate_limit_error', code: 'overloaded', message: BUSY.message, param: null },
  });
});

describe("the SDKs' stream helpers", () => {
  test('raise a failure in a chat or Messages stream', async () => {
    const chat = delta({ role: 'assistant', content: 'half' }) + errorFrames('chat', BUSY);
    expect(chat.endsWith(DONE)).toBe(true);
    await expect(sdkClientsReading(chat).openai.chat.completions.stream(ASK).done()).rejects.toMatchObject({
      code: 'overloaded',
      type: 'server_error',
    });
    const { anthropic } = sdkClientsReading(heartbeatFrame('messages') + errorFrames('messages', BUSY));
    await expect(anthropic.messages.stream(ASK).done()).rejects.toMatchObject({ type: 'overloaded_error' });
  });

  test('see a failed response, whether or not one was opened', async () => {
    const opened = { type: 'response.created', sequence_number: 4, response: { id: 'resp_1', output: [] } };
    const read = (stream) => sdkClientsReading(stream).openai.responses.stream({ input: '' }).finalResponse();
    const failed = { status: 'failed', error: { code: 'overloaded', message: BUSY.message } };
    const ending = errorFrames('responses', BUSY, opened);
    expect(payloadsOf(ending)).toMatchObject([{ type: 'response.failed', sequence_number: 5 }]);
    expect(await read(sseEvent(opened) + ending)).toMatchObject({ ...failed, id: 'resp_1' });
    expect(await read(errorFrames('responses', BUSY))).toMatchObject(failed);
  });

  test('read a chat stream with a heartbeat around every frame', async () => {
    const frames = ['', delta({ role: 'assistant', content: 'a' }), delta({ content: 'b' }), finish('stop'), DONE];
    const { openai } = sdkClientsReading(frames.join(heartbeatFrame('chat')));
    expect(await openai.chat.completions.stream(ASK).finalChatCompletion()).toMatchObject({
      id: 'c1',
      model: 'm',
      choices: [{ finish_reason: 'stop', message: { content: 'ab' } }],
    });
  });

  test('read a Responses stream with heartbeats before it opens and inside an item', async () => {
    const opened = { type: 'response.created', response: { id: 'resp_1', output: [] } };
    const item = { type: 'function_call', name: 'sh', arguments: '' };
    const rest = [
      opened,
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.function_call_arguments.delta', output_index: 0, delta: '{}' },
    ];
    const stream = heartbeatFrame('responses').repeat(2) + rest.map(sseEvent).join(heartbeatFrame('responses', opened));
    expect(await sdkClientsReading(stream).openai.responses.stream({ input: '' }).finalResponse()).toMatchObject({
      id: 'resp_1',
      output: [{ arguments: '{}' }],
    });
  });
});

describe('a context overflow', () => {
  test.each([
    ['vLLM', 400, "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens."],
    ['vLLM', 400, 'The decoder prompt (length 9000) is longer than the maximum model length of 4096.'],
    ['SGLang', 400, "The input (9000 tokens) is longer than the model's context length (4096 tokens)."],
    ['SGLang', 400, 'Input length (9000 tokens) exceeds the maximum allowed length (4090 tokens).'],
    ['llama-server', 400, 'request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it'],
    ['llama-server', 500, 'Context size has been exceeded.'],
    ['Ollama', 500, 'the input length exceeds the context length'],
    ['LM Studio', 502, 'The number of tokens to keep from the initial prompt is greater than the context length'],
    ['LM Studio', 400, 'However, the model is loaded with context length of only 4096 tokens, which is not enough.'],
    ['OpenAI', 400, 'Your input exceeds the context window of this model.'],
    ['Anthropic', 400, 'prompt is too long: 209000 tokens > 200000 maximum'],
    ['Anthropic', 400, 'input length and `max_tokens` exceed context limit: 190000 + 20000 > 200000'],
  ])('from %s (%i) is worded for each client', (_service, status, message) => {
    for (const [protocol, phrase] of [
      ['messages', /^prompt is too long/],
      ['chat', /exceeds the context window.*maximum context length/],
      ['responses', /exceeds the context window/],
    ]) {
      const worded = wordedForClient(protocol, { status, code: 'upstream_error', message });
      expect(worded).toEqual({ status: 400, code: 'context_length_exceeded', message: expect.stringMatching(phrase) });
      expect(worded.message).toContain(message);
      expect(wordedForClient(protocol, worded)).toEqual(worded);
    }
  });

  test('is known by its code alone', () => {
    const failure = { status: 400, code: 'exceed_context_size_error', message: 'No room.' };
    expect(wordedForClient('messages', failure).message).toBe('prompt is too long: No room.');
  });

  test.each([
    [429, 'Rate limit: the prompt is too long for the tokens left this minute.'],
    [504, 'context deadline exceeded'],
    [400, 'max_tokens is too large: 32000. This model supports at most 16384 completion tokens.'],
  ])('is not read into a %i that says "%s"', (status, message) => {
    const failure = { status, code: 'upstream_error', message };
    expect(wordedForClient('chat', failure)).toBe(failure);
  });
});
