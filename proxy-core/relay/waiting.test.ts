import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DONE, delta, finish, usageFrame } from '../testing/chat-frames';
import { HANG } from '../testing/fake-engine';
import { ASK, ASK_STREAM, CHAT, oneBackend, withFallback } from '../testing/one-backend';
import { rawResponse } from '../testing/raw-http';

/** Sockets stay real; only the timers jump. */
function fakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
}

async function until(condition) {
  while (!(await condition())) await sleep(5);
}

const open = (proxy, path, json) => rawResponse(proxy.url + path, { method: 'POST' }, JSON.stringify(json));

describe('timeouts', () => {
  test('a silent backend gets 504 and no second try', async () => {
    fakeClock();
    const { engine, spare, proxy, lastRow } = await withFallback();
    engine.next({ steps: [HANG] });
    const pending = open(proxy, CHAT, { ...ASK, model: 'b/m' });
    await until(() => engine.requests.length > 0);
    await vi.advanceTimersByTimeAsync(600_000);
    const response = await pending;
    expect([response.statusCode, JSON.parse(await text(response)).error.code]).toEqual([504, 'timeout_first_byte']);
    await engine.requests[0].closed;
    expect([spare.requests.length, (await lastRow()).finish_reason]).toEqual([0, 'timeout']);
  });

  test('silence in mid-answer ends the stream with an error frame', async () => {
    fakeClock();
    const { engine, proxy } = await oneBackend();
    engine.next({ steps: [delta({ content: 'a' }), HANG] });
    const response = await open(proxy, CHAT, ASK_STREAM);
    await vi.advanceTimersByTimeAsync(120_000);
    expect(await text(response)).toMatch(/"timeout_idle".*\n\ndata: \[DONE\]\n\n$/);
  });

  test.each([
    [CHAT, {}, /^data: .*"delta":\{\}/],
    ['/v1/messages', { protocols: 'translate' }, /event: ping/],
    ['/v1/responses', { protocols: 'translate' }, /response.in_progress/],
  ])('none is hidden, and %s gets data heartbeats while it waits', async (path, fields, heartbeat) => {
    fakeClock();
    const { engine, proxy, lastRow } = await oneBackend(fields);
    let answer = null;
    engine.next(() => new Promise((resolve) => (answer = resolve)));
    let opened = false;
    const pending = open(proxy, path, { ...ASK_STREAM, input: 'hi', max_tokens: 5 }).finally(() => (opened = true));
    await until(() => answer);
    await vi.advanceTimersByTimeAsync(199_000);
    await sleep(20);
    expect(opened).toBe(false);
    await vi.advanceTimersByTimeAsync(111_000);
    const response = await pending;
    answer({ steps: [delta({ content: 'late' }), finish('stop'), DONE] });
    const body = await text(response);
    expect(body).toMatch(heartbeat);
    expect(body).toContain('late');
    expect(await lastRow()).toMatchObject({ status: 200, finish_reason: 'stop', error_type: null });
  });
});

describe('a client that leaves', () => {
  test.each([false, true])('closes the upstream and starts no fallback (stream: %s)', async (stream) => {
    const { engine, spare, proxy, lastRow } = await withFallback({ max_inflight: 1 });
    engine.next({ delay: 600_000, json: {} });
    const leaving = new AbortController();
    proxy.post(CHAT, { model: 'b/m', stream }, { signal: leaving.signal }).catch(() => {});
    await until(() => engine.requests.length > 0);
    leaving.abort();
    await engine.requests[0].closed;
    expect(await lastRow()).toMatchObject({ status: 499, finish_reason: 'abandoned', prompt_tokens: null });
    expect((await proxy.post(CHAT, { model: 'b/m' })).headers.get('x-tandem-backend')).toBe('b');
    expect(spare.requests).toEqual([]);
  });

  test('at the last frame has had its answer', async () => {
    const { engine, proxy, lastRow } = await oneBackend();
    engine.next({ steps: [delta({ content: 'a' }) + finish('stop') + usageFrame(3, 1) + DONE, HANG] });
    const response = await open(proxy, CHAT, ASK_STREAM);
    for await (const chunk of response) if (chunk.includes('[DONE]')) break;
    await engine.requests[0].closed;
    expect(await lastRow()).toMatchObject({ status: 200, finish_reason: 'stop', prompt_tokens: 3 });
  });
});

test('a slow client slows the upstream, and that is no timeout', async () => {
  fakeClock();
  const { engine, proxy } = await oneBackend();
  const frame = delta({ content: 'x'.repeat(100_000) });
  const frames = 600;
  let written = 0;
  function* flood() {
    for (; written < frames; written++) yield frame;
    yield finish('stop');
  }
  engine.next({ steps: flood() });
  const response = await open(proxy, CHAT, ASK_STREAM);
  for (let before = -1; before !== written; await sleep(200)) before = written;
  expect(written).toBeLessThan(frames / 2);
  await vi.advanceTimersByTimeAsync(150_000);
  expect((await text(response)).length).toBe(frames * frame.length + finish('stop').length);
});

test('a running request is listed, and can be cancelled', async () => {
  const { engine, proxy, lastRow } = await oneBackend();
  engine.next({ steps: [delta({ reasoning: 'hm' }), HANG] });
  const response = await proxy.post(CHAT, ASK_STREAM);
  const [running] = (await proxy.api('GET', '/v1/usage/running')).body.data;
  expect(running).toMatchObject({ model: 'm', backend: 'b', state: 'thinking', frames: 1, user: 'local' });
  expect((await proxy.api('DELETE', `/v1/usage/running/${running.request_id}`)).status).toBe(204);
  expect(await response.text()).toMatch(/cancelled.*\n\ndata: \[DONE\]\n\n$/);
  await engine.requests[0].closed;
  expect(await lastRow()).toMatchObject({ finish_reason: 'abandoned', error_type: 'cancelled' });
});
