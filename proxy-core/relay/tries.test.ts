import { describe, expect, test } from 'vitest';
import { sseData } from '../protocols/sse';
import { DONE, delta } from '../testing/chat-frames';
import { HANG } from '../testing/fake-engine';
import { ASK, ASK_STREAM, CHAT, oneBackend, withFallback } from '../testing/one-backend';
import { readRetryAfter, retryDelayMs } from './retry-policy';

const ON_B = { ...ASK, model: 'b/m' };
const failing = (status, error = {}, headers = { 'retry-after': '0' }) => ({
  status,
  headers,
  json: { error: { message: 'no', ...error } },
});
const outcomes = ({ attempts }) => attempts.map(({ purpose, backend, outcome }) => `${purpose} ${backend} ${outcome}`);

describe('retries', () => {
  test('429, 502, 503 and 529 are asked again, and other errors are not', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    for (const status of [429, 502, 503, 529, 400, 401, 404, 500]) {
      const retried = [429, 502, 503, 529].includes(status);
      engine.next(failing(status));
      expect((await proxy.post(CHAT, ASK)).status).toBe(retried ? 200 : status);
      expect((await lastRow()).retries).toBe(Number(retried));
    }
  });

  test("stop at three attempts, keeping Retry-After and the client's error shape", async () => {
    const { engine, proxy } = await oneBackend();
    engine.script = failing(429, {}, { 'retry-after': '1', 'retry-after-ms': '5' });
    const response = await proxy.post('/v1/messages', ASK_STREAM);
    expect([response.status, response.headers.get('retry-after'), engine.requests.length]).toEqual([429, '1', 3]);
    expect(await response.json()).toMatchObject({ type: 'error', error: { type: 'rate_limit_error', message: 'no' } });
  });

  test('cover an error frame that comes before any output', async () => {
    const { engine, proxy } = await oneBackend();
    engine.next({ steps: [delta({ role: 'assistant' }), sseData({ error: { message: 'full', code: 503 } }), DONE] });
    const text = await (await proxy.post(CHAT, ASK_STREAM)).text();
    expect(text.match(/"role"/g)).toHaveLength(1);
    expect(text).toContain('Hello');
  });

  test('an error sent with status 200 reaches the client as an error', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    const error = { error: { code: 429, message: 'limit' } };
    const headers = { 'retry-after': '0' };
    for (const [request, script] of [
      [ASK, { json: error, headers }],
      [ASK_STREAM, { steps: [sseData(error)], headers }],
    ]) {
      engine.script = script;
      const response = await proxy.post(CHAT, request);
      expect([response.status, (await response.json()).error.message]).toEqual([429, 'limit']);
      expect(await lastRow()).toMatchObject({ status: 429, upstream_status: 200, finish_reason: 'error', retries: 2 });
    }
  });

  test('wait 1 s, then 2 s, or as told up to 30 s', () => {
    const busy = { status: 503, code: 'x', message: '' };
    const within = (low, high) => expect.toSatisfy((ms) => ms >= low && ms <= high);
    expect([0, 1].map((retries) => retryDelayMs(busy, retries))).toEqual([within(1000, 1250), within(2000, 2500)]);
    const told = (retryAfterSeconds) => retryDelayMs({ ...busy, retryAfterSeconds }, 0);
    expect([told(8), told(30), told(31)]).toEqual([within(8000, 10_000), 30_000, undefined]);
    expect(readRetryAfter({ 'retry-after': new Date(Date.now() + 60_000).toUTCString() })).toEqual(within(50, 60));
    expect(readRetryAfter({ 'retry-after': 'soon' })).toBeUndefined();
  });
});

describe('fallbacks', () => {
  test('take over from a dead backend', async () => {
    const { engine, proxy, lastRow } = await withFallback();
    await engine.close();
    const response = await proxy.post(CHAT, ON_B);
    expect([response.status, response.headers.get('x-tandem-backend')]).toEqual([200, 'spare']);
    const row = await lastRow();
    expect(row).toMatchObject({ backend: 'spare', fallback_from: 'b', retries: 1, prompt_tokens: 10, partial: false });
    expect(outcomes(row)).toEqual(['first b failed', 'fallback spare ok']);
  });

  test("follow the model's own list first, each in its own protocol", async () => {
    const { engine, spare, proxy } = await withFallback({}, { kind: 'openai', key: 'spare-key-1234' });
    await proxy.api('PUT', '/v1/config/backends/b/models/m', { fallback: ['spare/big'] });
    engine.next(failing(529));
    const answer = await (await proxy.post('/v1/messages', { ...ON_B, max_tokens: 9 })).json();
    expect(answer.content).toEqual([{ type: 'text', text: 'Hello there' }]);
    expect(engine.requests[0].path).toBe('/v1/messages');
    expect(spare.requests[0]).toMatchObject({ path: CHAT, body: { model: 'big', max_completion_tokens: 9 } });
  });

  test('are the only answer to an empty account', async () => {
    const { engine, spare, proxy } = await withFallback();
    engine.script = spare.script = failing(429, { type: 'insufficient_quota', code: null }, {});
    const response = await proxy.post(CHAT, ON_B);
    expect([response.status, engine.requests.length, spare.requests.length]).toEqual([429, 1, 1]);
    expect(response.headers.get('retry-after')).toBe('1');
  });

  test('that are unticked are passed over', async () => {
    const { engine, proxy, lastRow } = await withFallback({}, { enabled: false });
    engine.next(failing(503));
    expect((await proxy.post(CHAT, ON_B)).status).toBe(200);
    expect(outcomes(await lastRow())).toEqual(['first b failed', 'fallback spare skipped', 'retry b ok']);
  });

  test('take what is over a cap; with no room left it is a 503, until a slot is free', async () => {
    const { engine, spare, proxy } = await withFallback({ max_inflight: 1 }, { max_inflight: 1 });
    for (const each of [engine, spare]) each.next({ steps: [delta({ content: 'a' }), HANG] });
    const stream = { ...ON_B, stream: true };
    const held = [await proxy.post(CHAT, stream), await proxy.post(CHAT, stream)];
    expect(held.map(({ headers }) => headers.get('x-tandem-backend'))).toEqual(['b', 'spare']);
    const full = await proxy.post(CHAT, ON_B);
    expect([full.status, full.headers.get('retry-after'), (await full.json()).error.code]).toEqual([
      503,
      '1',
      'max_inflight',
    ]);
    await held[0].body.cancel();
    await engine.requests[0].closed;
    expect((await proxy.post(CHAT, ON_B)).headers.get('x-tandem-backend')).toBe('b');
  });
});

test.each([
  [{ status: 302, headers: { location: 'http://127.0.0.1:9/v1' }, json: {} }, 502, /redirects to/],
  [{ headers: { 'content-type': 'text/html' }, steps: ['<html>'] }, 502, /not JSON/],
  [{ status: 500, headers: { 'content-type': 'text/plain' }, steps: ['out of memory'] }, 500, /out of memory/],
])('an answer that is no answer is named, once %#', async (script, status, cause) => {
  const { engine, proxy } = await oneBackend();
  engine.script = script;
  const response = await proxy.post(CHAT, ASK);
  expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringMatching(cause)]);
  expect(engine.requests).toHaveLength(1);
});
