import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { sseData, sseEvent } from '../protocols/sse';
import { completion, DONE, delta, finish, usageFrame, usageOf } from '../testing/chat-frames';
import { HANG, RESET } from '../testing/fake-engine';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../testing/one-backend';

describe('the request', () => {
  test('keeps every byte but the model id and the usage flag', async () => {
    const { engine, proxy } = await oneBackend();
    await (await proxy.post(CHAT, '{"model": "b/m", "seed":1234567890123456789,\n"stream":true }')).text();
    expect(String(engine.requests[0].bytes)).toBe(
      '{"model": "m", "seed":1234567890123456789,\n"stream":true,"stream_options":{"include_usage":true} }',
    );
  });

  test.each([
    ['a request that does not stream', {}, ASK],
    ['a kind that reports usage anyway', { kind: 'tandemllm' }, ASK_STREAM],
    ['a backend told not to', { inject_usage: false }, ASK_STREAM],
  ])('gets no usage flag for %s', async (_, fields, request) => {
    const { engine, proxy } = await oneBackend(fields);
    await (await proxy.post(CHAT, request)).text();
    expect(String(engine.requests[0].bytes)).toBe(JSON.stringify(request));
  });

  test.each([{}, { key: 'backend-key-1234' }])("never carries the client's credentials (%j)", async (fields) => {
    const { engine, proxy } = await oneBackend(fields);
    const headers = { authorization: 'Bearer tdm-test', 'x-api-key': 'tdm-test', cookie: 's=tdm-test' };
    const paths = ['chat/completions', 'completions', 'embeddings', 'responses', 'messages', 'messages/count_tokens'];
    for (const path of paths) await proxy.post(`/v1/${path}?key=tdm-test`, ASK, { headers });
    expect(engine.requests.map(({ path }) => path)).toEqual(paths.map((path) => `/v1/${path}`));
    for (const { headers: sent } of engine.requests) {
      expect(JSON.stringify(sent)).not.toContain('tdm-test');
      expect(sent.authorization).toBe(fields.key && `Bearer ${fields.key}`);
    }
  });

  test.each([
    ['vllm', '/v1/chat/completions', { 'x-session-id': 's1' }, []],
    ['openai', '/v1/chat/completions', { authorization: 'Bearer backend-key' }, ['x-session-id', 'anthropic-beta']],
    ['anthropic', '/v1/chat/completions', { authorization: 'Bearer backend-key' }, ['anthropic-beta']],
    [
      'anthropic',
      '/v1/messages',
      { 'x-api-key': 'backend-key', 'anthropic-beta': 'b1', 'anthropic-version': '2023-06-01' },
      ['authorization'],
    ],
  ])('reaches %s with its own headers', async (kind, path, present, absent) => {
    const { engine, proxy } = await oneBackend({ kind, key: 'backend-key' });
    await proxy.post(path, ASK, { headers: { 'x-session-id': 's1', 'anthropic-beta': 'b1' } });
    expect(engine.requests[0].headers).toMatchObject(present);
    for (const name of absent) expect(engine.requests[0].headers).not.toHaveProperty(name);
  });

  test("finds DeepSeek's routes outside /v1, and is refused one that it lacks", async () => {
    const { engine, proxy } = await oneBackend({ kind: 'deepseek', key: 'backend-key' });
    for (const path of ['/v1/messages', '/v1/completions']) await proxy.post(path, ASK);
    expect(engine.requests.map(({ path }) => path)).toEqual(['/anthropic/v1/messages', '/beta/completions']);
    const refused = await proxy.post('/v1/embeddings', ASK);
    expect([refused.status, (await refused.json()).error.code]).toEqual([404, 'unsupported_route']);
  });

  test('may be compressed, chunked, or saved with a byte order mark', async () => {
    const { engine, proxy } = await oneBackend();
    const text = JSON.stringify(ASK);
    await proxy.post(CHAT, gzipSync(text), { headers: { 'content-encoding': 'gzip' } });
    await proxy.post(CHAT, '', { body: new Blob([text]).stream(), duplex: 'half' });
    await proxy.post(CHAT, `\ufeff${text}`);
    expect(engine.requests.map(({ bytes }) => String(bytes))).toEqual([text, text, text]);
  });
});

describe('the answer', () => {
  const words = delta({ content: 'ok' }) + finish('stop');

  test('loses only the usage frame that the client did not ask for', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    const noChoices = sseData({ choices: [], sglext: {} });
    engine.script = { steps: [noChoices, words, usageFrame(7, 1), DONE] };
    expect(await (await proxy.post(CHAT, ASK_STREAM)).text()).toBe(noChoices + words + DONE);
    expect(await lastRow()).toMatchObject({ prompt_tokens: 7, completion_tokens: 1, usage_source: 'backend' });

    const asked = await proxy.post(CHAT, { ...ASK_STREAM, stream_options: { include_usage: true } });
    expect(await asked.text()).toBe(noChoices + words + usageFrame(7, 1) + DONE);
  });

  test('keeps a usage frame that also has a choice', async () => {
    const { engine, proxy } = await oneBackend();
    const body =
      sseData({ choices: [{ delta: { content: 'ok' }, finish_reason: 'stop' }], usage: usageOf(1, 1) }) + DONE;
    engine.next({ steps: [body] });
    expect(await (await proxy.post(CHAT, ASK_STREAM)).text()).toBe(body);
  });

  test('keeps a character that is split between reads', async () => {
    const { engine, proxy } = await oneBackend();
    const body = delta({ content: '5€' }) + finish('stop') + DONE;
    engine.next({
      steps: [...Buffer.from(body)].flatMap((byte) => [Buffer.of(byte), () => new Promise(setImmediate)]),
    });
    expect(await (await proxy.post(CHAT, ASK_STREAM)).text()).toBe(body);
  });

  test('passes comments without taking them for the first token', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    engine.next({ steps: [':\n\n', ':\n\n', 60, words, DONE] });
    expect(await (await proxy.post(CHAT, ASK_STREAM)).text()).toBe(`:\n\n:\n\n${words}${DONE}`);
    expect((await lastRow()).ttft_ms).toBeGreaterThan(50);
  });

  test('names its backend and its row, and keeps rate-limit headers but not cookies', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    engine.next({
      json: completion({ content: 'ok' }),
      headers: { 'x-ratelimit-remaining-tokens': '9', 'set-cookie': 'a=b' },
    });
    const { headers } = await proxy.post(CHAT, ASK);
    expect(Object.fromEntries(headers)).toMatchObject({
      'x-tandem-backend': 'b',
      'x-tandem-request-id': (await lastRow()).request_id,
      'x-ratelimit-remaining-tokens': '9',
    });
    expect(headers.has('set-cookie')).toBe(false);
  });

  test('ends though the backend keeps the connection open after its last frame', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    engine.next({ steps: [words, DONE, HANG] });
    expect(await (await proxy.post(CHAT, ASK_STREAM)).text()).toBe(words + DONE);
    expect(await lastRow()).toMatchObject({ finish_reason: 'stop', error_type: null });
  });
});

describe('a stream that dies', () => {
  const halves = {
    '/v1/chat/completions': [
      delta({ content: 'half' }),
      /^data: \{"error":.*"upstream_closed".*\n\ndata: \[DONE\]\n\n$/,
    ],
    '/v1/messages': [
      sseEvent({ type: 'message_start', message: { usage: { input_tokens: 5, output_tokens: 1 } } }) +
        sseEvent({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'half' } }),
      /^event: error\ndata: .*upstream_closed.*\n\n$/,
    ],
    '/v1/responses': [
      sseEvent({ type: 'response.created', sequence_number: 0, response: { id: 'r1' } }) +
        sseEvent({ type: 'response.output_text.delta', sequence_number: 1, delta: 'half' }),
      /^event: response.failed\ndata: .*"sequence_number":2,.*"id":"r1".*\n\n$/,
    ],
  };

  test.each(Object.entries(halves))('ends as %s ends, and is not retried', async (path, [half, ending]) => {
    const { engine, proxy, lastRow } = await oneBackend();
    for (const death of [[RESET], [], ['data: {"cut":']]) {
      engine.next({ steps: [half, ...death] });
      const text = await (await proxy.post(path, ASK_STREAM)).text();
      expect(text.slice(0, half.length)).toBe(half);
      expect(text.slice(half.length)).toMatch(ending);
      expect(await lastRow()).toMatchObject({
        finish_reason: 'error',
        error_type: 'upstream_closed',
        prompt_tokens: null,
      });
    }
    expect(engine.requests).toHaveLength(3);
  });

  test.each([
    ['an abort', finish('abort')],
    ['an error line', 'error: {"code":500,"message":"boom"}\n\n'],
  ])('by %s gets an error frame before [DONE]', async (_, death) => {
    const { engine, proxy } = await oneBackend();
    engine.next({ steps: [delta({ content: 'half' }), death, DONE] });
    expect(await (await proxy.post(CHAT, ASK_STREAM)).text()).toMatch(
      /\n\ndata: \{"error":[^\n]*\n\ndata: \[DONE\]\n\n$/,
    );
  });
});

test("hides the backend's key in an error that quotes it", async () => {
  const key = 'sk-marked-key-0001';
  const { engine, proxy } = await oneBackend({ key });
  const error = { error: { message: `Bad key ${key}`, code: 401 } };
  engine.next({ status: 401, json: error }, { steps: [delta({ content: 'a' }), sseData(error)] });
  const answers = [await (await proxy.post(CHAT, ASK)).text(), await (await proxy.post(CHAT, ASK_STREAM)).text()];
  for (const text of [...answers, JSON.stringify(await proxy.rows())]) {
    expect(text).toContain('Bad key [key hidden]');
    expect(text).not.toContain(key);
  }
});

test('a large request arrives whole and with its length, also on a retry', async () => {
  const { engine, proxy } = await oneBackend();
  engine.next({ status: 503, headers: { 'retry-after': '0' }, json: {} });
  const request = { messages: [{ role: 'user', content: 'é"\n'.repeat(500_000) }], model: 'm', seed: 1 };
  expect((await proxy.post(CHAT, { ...request, model: 'b/m' })).status).toBe(200);
  const wanted = Buffer.from(JSON.stringify(request));
  const received = engine.requests.map(({ bytes, headers }) => [
    bytes.equals(wanted),
    Number(headers['content-length']),
  ]);
  expect(received).toEqual(Array(2).fill([true, wanted.length]));
});
