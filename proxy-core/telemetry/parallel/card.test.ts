import { expect, test, vi } from 'vitest';
import { sseData } from '../../protocols/sse';
import { completion, DONE, delta } from '../../testing/chat-frames';
import { HANG, RESET } from '../../testing/fake-engine';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../../testing/one-backend';
import { expectCard, parallelView, skippableClock } from '../../testing/watched';

const setUp = (kind) => oneBackend({ kind, host: 'off' });
const advice = (text) => ({ advice: [{ text: expect.stringContaining(text) }] });

test("pages are read only while someone watches, and SGLang's /health never", async () => {
  const { engine, proxy } = await setUp('sglang');
  const metrics = vi.fn(() => ({ steps: ['sglang:num_running_reqs 3\n'] }));
  const health = vi.fn(() => ({ json: {} }));
  engine.pages
    .set('/metrics', metrics)
    .set('/health', health)
    .set('/server_info', { json: { version: '0.5.9' } });
  await proxy.post(CHAT, ASK);
  await fetch(`${proxy.url}/metrics`);
  expect(metrics).not.toHaveBeenCalled();

  const figures = { source: 'metrics', running: 3, waiting: null, kv_usage: null };
  await expectCard(proxy, { version: '0.5.9', engine: figures, advice: [] });
  expect(metrics).toHaveBeenCalled();
  expect(health).not.toHaveBeenCalled();
});

test('a backend that is switched off has no card, and is not called', async () => {
  const { engine, proxy } = await oneBackend({ enabled: false });
  const metrics = vi.fn(() => ({ steps: [''] }));
  engine.pages.set('/metrics', metrics);
  expect((await parallelView(proxy)).backends).toEqual([]);
  expect(metrics).not.toHaveBeenCalled();
});

test.each([
  ['sglang', { status: 404, json: {} }, '`--enable-metrics`'],
  ['llamacpp', { status: 501, json: {} }, '`--metrics`'],
  ['vllm', { steps: ['python_info 1\n'] }, '`--disable-log-stats`'],
  ['vllm', { steps: [Buffer.from([0, 255, 254, 10, 123]), '<html>vllm:num_requests_running 1'] }, 'gives no figures'],
  ['vllm', { steps: ['vllm:num_requests_running 1\n', 'x'.repeat(4 * 1024 * 1024)] }, 'more than 4 MiB'],
  ['vllm', { steps: ['vllm:num_requests_running 1\n', RESET] }, 'closed the connection'],
  ['vllm', { status: 500, json: {} }, 'answered 500'],
])('%s: a bad page (%#) gives no figures and says why', async (kind, page, text) => {
  const { engine, proxy } = await setUp(kind);
  engine.pages.set('/metrics', page);
  await expectCard(proxy, { engine: null, health: { state: 'up' }, ...advice(text) });
  expect((await proxy.post(CHAT, ASK)).status).toBe(200);
});

test('a page that hangs holds up neither the view nor a request, and is not asked for twice', async () => {
  const { engine, proxy } = await setUp('vllm');
  const metrics = vi.fn(() => ({ steps: ['vllm:num_requests_running 1\n', HANG] }));
  engine.pages.set('/metrics', metrics);
  await expectCard(proxy, { engine: null, advice: [] });
  expect((await proxy.post(CHAT, ASK)).status).toBe(200);
  await expectCard(proxy, { engine: null });
  expect(metrics).toHaveBeenCalledOnce();
});

test('figures go when their page does', async () => {
  const skip = skippableClock();
  const { engine, proxy } = await setUp('vllm');
  engine.pages.set('/metrics', { steps: ['vllm:num_requests_running 1\n'] });
  await expectCard(proxy, { engine: { running: 1 } });
  engine.pages.set('/metrics', { status: 503, json: {} });
  skip(5000);
  await expectCard(proxy, { engine: null, ...advice('503') });
});

test("a plugin's figures lie over the page's", async () => {
  const token = 'the-collect-token';
  const { engine, proxy } = await oneBackend({ host: 'off' }, { env: { TANDEM_COLLECT_TOKEN: token } });
  engine.pages.set('/metrics', { steps: ['vllm:num_requests_running 1\nvllm:num_requests_waiting 7\n'] });
  const batch = { instance: 'a', engine_version: '0.30.0', steps: [{ seq: 1, running: 3 }] };
  await proxy.post('/v1/collect/b', batch, { headers: { authorization: `Bearer ${token}` } });
  await expectCard(proxy, { version: '0.30.0', engine: { source: 'plugin', running: 3, waiting: 7, kv_usage: null } });
});

test('the flag for cached tokens is named until an answer states them', async () => {
  const { engine, proxy } = await setUp('vllm');
  engine.pages.set('/metrics', { steps: ['vllm:num_requests_running 1\n'] });
  for (const _ of [1, 2, 3]) await proxy.post(CHAT, ASK);
  await expectCard(proxy, advice('`--enable-prompt-tokens-details`'));
  const usage = { prompt_tokens: 10, completion_tokens: 1, prompt_tokens_details: { cached_tokens: 4 } };
  engine.next({ json: completion({ content: 'Hi' }, 'stop', usage) });
  await proxy.post(CHAT, ASK);
  await expectCard(proxy, { advice: [], cache_hit_rate: 0.4 });
});

test("llama-server's timings give the row its prefill, streamed or not", async () => {
  const { engine, proxy } = await setUp('llamacpp');
  const timings = { cache_n: 900, prompt_n: 100, prompt_ms: 250.5, predicted_n: 1 };
  engine.next(
    { steps: [delta({ content: 'Hi' }, 'stop'), sseData({ choices: [], timings }), DONE] },
    { json: { ...completion({ content: 'Hi' }), timings } },
    { json: { ...completion({ content: 'Hi' }), timings: { prompt_n: 5, prompt_ms: 'soon' } } },
  );
  for (const body of [ASK_STREAM, ASK, ASK]) await (await proxy.post(CHAT, body)).text();
  const stated = { prompt_ms: 250.5, prefill_tps: 399.202 };
  expect(await proxy.rows()).toMatchObject([{ prompt_ms: null, prefill_tps: null }, stated, stated]);
});
