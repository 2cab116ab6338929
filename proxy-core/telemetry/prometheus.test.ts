import { expect, test } from 'vitest';
import { DONE, delta, finish } from '../testing/chat-frames';
import { ASK, ASK_STREAM, CHAT, oneBackend, withFallback } from '../testing/one-backend';
import { startEngine, startTestProxy } from '../testing/test-proxy';
import { MAX_MODELS } from './tallies';

async function scrape(proxy) {
  const lines = (await (await fetch(`${proxy.url}/metrics`)).text()).split('\n').filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => line.split(/ (?=\S+$)/)).map(([name, value]) => [name, Number(value)]));
}

test('counts begin at the start, go to the backend that did the work, and leave out what is unknown', async () => {
  const { engine, proxy } = await withFallback();
  await proxy.api('PUT', '/v1/config/backends/spare/models/m', { price: { input: 1, output: 10 } });
  engine.next({ status: 503, json: {} }, { steps: [delta({ content: 'Hi' }), finish('stop'), DONE] });
  for (const model of ['b/m', 'b/m', 'nowhere']) await (await proxy.post(CHAT, { ...ASK_STREAM, model })).text();

  const page = await scrape(proxy);
  const [, , fellBack] = await proxy.rows();
  expect(page).toMatchObject({
    'tandem_requests_total{backend="spare",model="m",endpoint="chat",outcome="ok"}': 1,
    'tandem_requests_total{backend="b",model="m",endpoint="chat",outcome="ok"}': 1,
    'tandem_requests_total{backend="",model="other",endpoint="chat",outcome="refused"}': 1,
    'tandem_attempts_total{backend="b",model="m",outcome="failed"}': 1,
    'tandem_input_tokens_total{backend="spare",model="m"}': 10,
    'tandem_output_tokens_total{backend="spare",model="m"}': 2,
    'tandem_cost_usd_total{backend="spare",model="m"}': 0.00003,
    'tandem_unmeasured_answers_total{backend="b",model="m"}': 1,
    'tandem_time_to_first_token_seconds_sum{backend="spare",model="m"}': fellBack.ttft_ms / 1000,
    'tandem_time_to_first_token_seconds_bucket{backend="spare",model="m",le="600"}': 1,
    'tandem_time_to_first_token_seconds_count{backend="spare",model="m"}': 1,
    'tandem_backend_up{backend="b"}': 1,
    'tandem_running_requests{backend="b"}': 0,
  });
  expect(Object.keys(page).filter((name) => /cached|(tokens|usd)_total\{backend="b"/.test(name))).toEqual([]);
});

test('clients cannot make labels, and a listed id stays text', async () => {
  const odd = 'a"} 1\\\nup';
  const engine = await startEngine({ models: [odd, ...Array.from({ length: 300 }, (_, n) => `m${n}`)] });
  engine.script = { status: 400, json: {} };
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind: 'vllm', url: engine.url }] });
  await proxy.api('GET', '/v1/models');
  const ask = async (model) => (await proxy.post(CHAT, { ...ASK, model: `b/${model}` })).text();
  for (const model of ['made-up', 'also-made-up', odd]) await ask(model);
  const requests = async () =>
    Object.entries(await scrape(proxy)).filter(([name]) => name.startsWith('tandem_requests_total'));
  expect(await requests()).toEqual([
    ['tandem_requests_total{backend="b",model="other",endpoint="chat",outcome="error"}', 2],
    ['tandem_requests_total{backend="b",model="a\\"} 1\\\\\\nup",endpoint="chat",outcome="error"}', 1],
  ]);

  for (let n = 0; n < MAX_MODELS + 5; n++) await ask(`m${n}`);
  expect(await requests()).toHaveLength(MAX_MODELS);
  expect((await requests()).reduce((sum, [, count]) => sum + count, 0)).toBe(MAX_MODELS + 8);
});

test.each(['/metrics', '/v1/dashboard/parallel'])('%s is behind the admin rule', async (path) => {
  const env = { TANDEM_ADMIN_TOKEN: 'the-admin-password', TANDEM_TRUST_LOOPBACK: 'off' };
  const { proxy } = await oneBackend({ host: 'off' }, { env });
  const status = async (headers) => (await fetch(proxy.url + path, { headers })).status;
  expect([await status({}), await status({ authorization: 'Bearer the-admin-password' })]).toEqual([401, 200]);
});
