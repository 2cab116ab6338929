import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ASK, CHAT, oneBackend } from '../testing/one-backend';
import { rawRequest } from '../testing/raw-http';
import { MAX_BODY_BYTES } from './read-body';

const huge = Buffer.alloc(MAX_BODY_BYTES + 1, ' ');
const gzip = { headers: { 'content-encoding': 'gzip' } };

const cases = [
  ['{"model":', {}, 400, 'invalid_json', /not valid JSON/],
  ['{"model":5}', {}, 400, 'invalid_model', /"model" must be/],
  ['{"model":"nope"}', {}, 404, 'model_not_found', /"nope" was not found/],
  [huge, {}, 413, 'request_too_large', /64 MiB/],
  [gzipSync(huge, { level: 1 }), gzip, 413, 'request_too_large', /64 MiB/],
  ['not gzip', gzip, 400, 'unreadable_body', /could not be read/],
  ['{}', { headers: { 'content-encoding': 'lz4' } }, 415, 'unsupported_encoding', /lz4/],
];

test.each([CHAT, '/v1/messages'])('%s names the cause in its own protocol, and records a row', async (path) => {
  const { engine, proxy, lastRow } = await oneBackend();
  for (const [body, init, status, code, cause] of cases) {
    const response = await proxy.post(path, body, init);
    const answer = await response.json();
    expect([response.status, answer.error.code]).toEqual([status, code]);
    expect(answer.error.message).toMatch(cause);
    expect(answer.type).toBe(path === CHAT ? undefined : 'error');
    const request_id = response.headers.get('x-tandem-request-id');
    expect(await lastRow()).toMatchObject({ request_id, status, error_type: code, finish_reason: 'refused' });
  }
  expect(engine.requests).toEqual([]);
});

test('a websocket upgrade gets 426, a wrong method 405 and a wrong path a hint', async () => {
  const { proxy } = await oneBackend();
  const headers = { connection: 'upgrade', upgrade: 'websocket' };
  expect((await rawRequest(`${proxy.url}/v1/responses`, { headers })).status).toBe(426);
  expect((await rawRequest(proxy.url + CHAT, {})).status).toBe(405);
  const lost = await proxy.post('/v1/v1/messages', ASK);
  expect([lost.status, (await lost.json()).error.message]).toEqual([404, expect.stringContaining('base URL')]);
});

test('token counting passes to a backend that has it, uncharged, and is 404 elsewhere', async () => {
  const { engine, proxy, lastRow } = await oneBackend();
  engine.next({ json: { input_tokens: 12 } });
  expect(await (await proxy.post('/v1/messages/count_tokens?beta=true', ASK)).json()).toEqual({ input_tokens: 12 });
  expect(await lastRow()).toMatchObject({ status: 200, prompt_tokens: null, error_type: null });
  for (const kind of ['ollama', 'generic']) {
    await proxy.api('PATCH', '/v1/config/backends/b', { kind });
    expect((await proxy.post('/v1/messages/count_tokens', ASK)).status).toBe(404);
  }
});
