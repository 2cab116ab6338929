import { describe, expect, test } from 'vitest';
import { completion, DONE, delta, finish, toolCall, usageFrame, usageOf } from '../testing/chat-frames';
import { HANG, RESET } from '../testing/fake-engine';
import { payloadsOf, sdkClients } from '../testing/sdk-clients';
import { startEngine, startTestProxy } from '../testing/test-proxy';

const HI = { role: 'user', content: 'hi' };
const MESSAGES = { model: 'b/m', max_tokens: 50, messages: [HI] };
const RESPONSES = { model: 'b/m', input: 'hi' };
const BIG = '1234567890123456789';

async function start(backend = {}) {
  const engine = await startEngine();
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind: 'generic', url: engine.url, ...backend }] });
  const { anthropic, openai } = sdkClients(proxy.url);
  return {
    engine,
    proxy,
    anthropic,
    openai,
    message: (fields = {}) => anthropic.messages.stream({ ...MESSAGES, ...fields }).finalMessage(),
    response: (fields = {}) => openai.responses.stream({ ...RESPONSES, ...fields }).finalResponse(),
    events: async (path, body) => payloadsOf(await (await proxy.post(path, { ...body, stream: true })).text()),
  };
}

describe('tool calls and translation', () => {
  const checking = [delta({ content: 'Checking.' }), toolCall(0, 'a', 'sh', '{"cmd":"pwd"}')];

  test('a call that arrives whole keeps its arguments', async () => {
    const { engine, events } = await start();
    engine.next({ steps: [...checking, finish('tool_calls'), DONE] });
    const pieces = (await events('/v1/messages', MESSAGES)).filter((event) => event.index === 1 && event.delta);
    expect(pieces.map((event) => event.delta.partial_json).join('')).toBe('{"cmd":"pwd"}');
  });

  test('a call is whole when its name follows its id, or is all that tells it from the last', async () => {
    const { engine, message, response } = await start();
    const pieces = [
      { index: 0, id: 'a', type: 'function' },
      { index: 0, function: { arguments: '{"cmd":' } },
      { index: 0, function: { name: 'sh', arguments: '"pwd"}' } },
      { index: 0, function: { name: 'ls', arguments: '{}' } },
      { index: 1, function: { arguments: '' } },
    ];
    engine.script = { steps: [...pieces.map((piece) => delta({ tool_calls: [piece] })), finish('tool_calls'), DONE] };
    expect((await message()).content).toMatchObject([{ id: 'a', name: 'sh', input: { cmd: 'pwd' } }, { name: 'ls' }]);
    expect((await response()).output).toMatchObject([
      { call_id: 'a', name: 'sh', arguments: '{"cmd":"pwd"}' },
      { name: 'ls', arguments: '{}' },
    ]);
  });

  test('a turn with a call stops with tool_use, unless it was cut short', async () => {
    const { engine, message } = await start();
    for (const [stated, reason] of Object.entries({ tool_calls: 'tool_use', stop: 'tool_use', length: 'max_tokens' })) {
      engine.next({ steps: [...checking, finish(stated), DONE] });
      expect((await message()).stop_reason).toBe(reason);
    }
  });

  test('Responses deltas come inside an open item', async () => {
    const { engine, events } = await start();
    engine.next({ steps: [delta({ content: 'yo' }), finish('stop'), DONE] });
    const sent = await events('/v1/responses', RESPONSES);
    expect(sent.map((event) => [event.sequence_number, event.type])).toEqual([
      [0, 'response.created'],
      [1, 'response.output_item.added'],
      [2, 'response.content_part.added'],
      [3, 'response.output_text.delta'],
      [4, 'response.output_text.done'],
      [5, 'response.content_part.done'],
      [6, 'response.output_item.done'],
      [7, 'response.completed'],
    ]);
    const ids = sent.slice(1, -1).map((event) => event.item_id ?? event.item.id);
    expect(ids).toEqual(Array(6).fill(sent[7].response.output[0].id));
  });

  test('a namespaced custom tool is restored, wherever it was declared', async () => {
    const { engine, response } = await start();
    engine.script = ({ body }) => ({
      steps: [toolCall(0, 'a', body.tools[0].function.name, '{"input":"abc"}'), finish('tool_calls'), DONE],
    });
    const tools = [{ type: 'namespace', name: 'fs', tools: [{ type: 'custom', name: 'patch' }] }];
    for (const fields of [{ tools }, { input: [{ type: 'additional_tools', role: 'developer', tools }, HI] }]) {
      expect((await response(fields)).output).toMatchObject([
        { type: 'custom_tool_call', call_id: 'a', name: 'patch', namespace: 'fs', input: 'abc' },
      ]);
    }
  });

  test('a system message mid-conversation joins the user turn', async () => {
    const { engine, message, response } = await start();
    await message({ system: 'A', messages: [HI, { role: 'system', content: 'B' }] });
    await response({ instructions: 'A', input: [HI, { role: 'developer', content: 'B' }] });
    const folded = [
      { role: 'system', content: 'A' },
      { role: 'user', content: 'hi\n\nB' },
    ];
    expect(engine.requests.map(({ body }) => body.messages)).toEqual([folded, folded]);
  });

  const billed = (serial) =>
    [`x-anthropic-billing-header: cch=0000${serial};`, 'Be brief.'].map((text) => ({ type: 'text', text }));

  test('a changing billing line is dropped', async () => {
    const { engine, message } = await start();
    await message({ system: billed(1) });
    await message({ system: billed(2) });
    expect(engine.requests[0].body.messages[0]).toEqual({ role: 'system', content: 'Be brief.' });
    expect(engine.requests[1].bytes).toEqual(engine.requests[0].bytes);
  });

  test('a billing line passes to Anthropic untouched', async () => {
    const { engine, proxy } = await start({ kind: 'anthropic', key: 'k' });
    await proxy.post('/v1/messages', { ...MESSAGES, system: billed(1) });
    expect(engine.requests[0].path).toBe('/v1/messages');
    expect(engine.requests[0].body).toEqual({ ...MESSAGES, model: 'm', system: billed(1) });
  });

  test('reasoning goes back to DeepSeek with the call that it led to', async () => {
    const { engine, message, response } = await start({ kind: 'deepseek', key: 'k', protocols: 'translate' });
    const turn = { steps: [delta({ reasoning_content: 'plan' }), toolCall(0, 'a', 'sh', '{}'), finish('stop'), DONE] };
    engine.script = turn;
    const said = { role: 'assistant', content: (await message()).content };
    const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'ok' }] };
    await message({ messages: [HI, said, result] });
    const { output } = await response();
    await response({ input: [HI, ...output, { type: 'function_call_output', call_id: 'a', output: 'ok' }] });

    const call = { id: 'a', type: 'function', function: { name: 'sh', arguments: '{}' } };
    for (const replay of [engine.requests[1], engine.requests[3]]) {
      expect(replay.body.messages).toEqual([
        HI,
        { role: 'assistant', content: null, reasoning_content: 'plan', tool_calls: [call] },
        { role: 'tool', tool_call_id: 'a', content: 'ok' },
      ]);
    }
  });

  test('reasoning arrives once under either name, or both', async () => {
    const { engine, message, response } = await start();
    for (const fields of [
      { reasoning: 'hm' },
      { reasoning_content: 'hm' },
      { reasoning: 'hm', reasoning_content: 'hm' },
    ]) {
      engine.script = { steps: [delta(fields), delta({ content: '4' }), finish('stop'), DONE] };
      expect((await message()).content).toMatchObject([{ thinking: 'hm' }, { text: '4' }]);
      expect((await response()).output).toMatchObject([{ content: [{ text: 'hm' }] }, { content: [{ text: '4' }] }]);
    }
  });

  test('a large integer keeps its digits in both directions', async () => {
    const { engine, proxy } = await start();
    const args = `{"id":${BIG}}`;
    const use = `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"get","input":${args}}]}`;
    engine.next({ json: completion({ tool_calls: [{ id: 'b', function: { name: 'get', arguments: args } }] }) });
    const answer = await fetch(`${proxy.url}/v1/messages`, {
      method: 'POST',
      body: `{"model":"b/m","seed":${BIG},"messages":[${use}]}`,
    });
    expect(await answer.text()).toContain(`"input":${args}`);
    expect(engine.requests[0].body.messages[0].tool_calls[0].function.arguments).toBe(args);
    expect(engine.requests[0].bytes.toString()).toContain(`"seed":${BIG}`);
  });

  test('a hosted tool is noted on the row, and stored state is refused before anything is sent', async () => {
    const { engine, proxy, response } = await start();
    await expect(response({ previous_response_id: 'resp_1' })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('`native`'),
    });
    expect(engine.requests).toEqual([]);
    await response({ tools: [{ type: 'web_search' }] });
    expect(engine.requests[0].body).not.toHaveProperty('tools');
    expect((await proxy.rows()).flatMap((row) => row.notes)).toEqual([expect.stringContaining('`web_search`')]);
  });
});

describe('a translated stream', () => {
  test('sends text while the backend is still writing', async () => {
    const { engine, anthropic, openai } = await start();
    engine.script = { steps: [delta({ content: 'early' }), HANG] };
    const streams = [anthropic.messages.stream(MESSAGES), openai.responses.stream(RESPONSES)];
    const firsts = await Promise.all([streams[0].emitted('text'), streams[1].emitted('response.output_text.delta')]);
    expect(firsts).toMatchObject(['early', { delta: 'early' }]);
    for (const stream of streams) stream.on('abort', () => {}).abort();
  });

  test('survives comments, and a character split between reads', async () => {
    const { engine, message, response } = await start();
    const bytes = Buffer.from(delta({ content: '5€' }));
    const cut = bytes.indexOf(0xe2) + 1;
    const byteByByte = [...bytes].flatMap((byte) => [Buffer.of(byte), () => new Promise(setImmediate)]);
    for (const pieces of [[bytes.subarray(0, cut), 5, bytes.subarray(cut)], byteByByte]) {
      engine.script = { steps: [':\n\n', ':\n\n', ...pieces, finish('stop'), DONE] };
      expect((await message()).content).toMatchObject([{ text: '5€' }]);
      expect((await response()).output_text).toBe('5€');
    }
  });

  test.each([
    ['a reset', [RESET]],
    ['a clean end', []],
  ])('that dies of %s ends in an error', async (_how, ending) => {
    const { engine, proxy, events } = await start();
    engine.script = { steps: [delta({ content: 'half' }), ...ending] };
    const asMessages = await events('/v1/messages', MESSAGES);
    expect(asMessages.slice(-2)).toMatchObject([{ delta: { text: 'half' } }, { type: 'error' }]);
    const asResponses = await events('/v1/responses', RESPONSES);
    expect(asResponses.slice(-2)).toMatchObject([{ delta: 'half' }, { type: 'response.failed' }]);
    expect(engine.requests).toHaveLength(2);
    expect(await proxy.rows()).toMatchObject(Array(2).fill({ finish_reason: 'error', prompt_tokens: null }));
  });

  test('reports the cache in the usage of each protocol', async () => {
    const { engine, message, response } = await start();
    const cache = { prompt_tokens_details: { cached_tokens: 80 } };
    engine.script = { steps: [delta({ content: 'ok' }), finish('stop'), usageFrame(100, 30, cache), DONE] };
    expect((await message()).usage).toMatchObject({ input_tokens: 20, cache_read_input_tokens: 80, output_tokens: 30 });
    expect((await response()).usage).toMatchObject({
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 80 },
      total_tokens: 130,
    });
  });
});

describe("a backend's error", () => {
  test('inside a 200 is no empty answer, streamed or not', async () => {
    const { engine, anthropic, openai, message, response } = await start();
    const error = { error: { code: 429, message: 'limit' } };
    const headers = { 'retry-after': '0' };
    engine.script = ({ body }) =>
      body.stream ? { headers, steps: [`data: ${JSON.stringify(error)}\n\n`] } : { headers, json: error };
    const asked = [message(), response(), anthropic.messages.create(MESSAGES), openai.responses.create(RESPONSES)];
    const reason = { status: 429, message: expect.stringContaining('limit') };
    expect(await Promise.allSettled(asked)).toMatchObject(Array(4).fill({ reason }));
  });

  test('for a context overflow reaches each client in the form that makes it compact', async () => {
    const { engine, message, response } = await start();
    const error = { code: 400, type: 'exceed_context_size_error', message: 'No room.' };
    engine.script = { status: 400, json: { error } };
    await expect(message()).rejects.toMatchObject({
      status: 400,
      error: { error: { type: 'invalid_request_error', message: 'prompt is too long: No room.' } },
    });
    expect(await response()).toMatchObject({ status: 'failed', error: { code: 'context_length_exceeded' } });
  });
});

test('an answer that is not streamed has its reasoning, text, calls and counts', async () => {
  const { engine, anthropic, openai } = await start();
  const calls = ['{"n":1}', '{"n":2}'].map((args) => ({ id: '', function: { name: 'sh', arguments: args } }));
  const said = { reasoning_content: 'hm', content: 'Both.', tool_calls: calls };
  engine.script = { json: completion(said, 'tool_calls', usageOf(10, 4)) };
  expect(await anthropic.messages.create(MESSAGES)).toMatchObject({
    content: [{ thinking: 'hm' }, { text: 'Both.' }, { name: 'sh', input: { n: 1 } }, { name: 'sh', input: { n: 2 } }],
    stop_reason: 'tool_use',
    usage: { input_tokens: 10, output_tokens: 4 },
  });
  expect(await openai.responses.create(RESPONSES)).toMatchObject({
    status: 'completed',
    output_text: 'Both.',
    output: [{ type: 'reasoning' }, { type: 'message' }, { arguments: '{"n":1}' }, { arguments: '{"n":2}' }],
    usage: { input_tokens: 10, output_tokens: 4, total_tokens: 14 },
  });
  expect(engine.requests.map(({ path, body }) => [path, body.stream])).toEqual(
    Array(2).fill(['/v1/chat/completions', undefined]),
  );
});
