import { expect, onTestFinished, test, vi } from 'vitest';
import { completion, delta, usageOf } from '../testing/chat-frames';
import { HANG } from '../testing/fake-engine';
import { CHAT, withFallback } from '../testing/one-backend';
import { startTestProxy, tempFolder } from '../testing/test-proxy';

const CLOUD = { kind: 'openai', key: 'backend-key' };
const ONE_DOLLAR = { usd: 1, period: 'day' };
const ASK = { model: 'b/m', max_tokens: 100_000 };

/** Each answer of `b` costs $0.45, and each request reserves a little over $0.50. */
async function paid(fields, spareFields, options) {
  const setup = await withFallback({ ...CLOUD, fallback: [], ...fields }, spareFields, options);
  await setup.proxy.api('PUT', '/v1/config/backends/b/models/m', { price: { input: 1, output: 5 } });
  setup.engine.script = { json: completion({ content: 'ok' }, 'stop', usageOf(400_000, 10_000)) };
  const spend = async (times, init) => {
    const statuses = [];
    for (let turn = 0; turn < times; turn++) statuses.push((await setup.proxy.post(CHAT, ASK, init)).status);
    return statuses;
  };
  const budget = async () => (await setup.proxy.api('GET', '/v1/usage/budgets')).body.data[0];
  return { ...setup, spend, budget };
}

test('an exhausted budget refuses with a 429 that says why, across a restart, until the next day', async () => {
  const { proxy, spend } = await paid({ budget: ONE_DOLLAR }, {}, { dataDir: tempFolder() });
  expect(await spend(4)).toEqual([200, 200, 200, 429]);
  await proxy.close();
  const again = await startTestProxy({ dataDir: proxy.dataDir });
  const refused = await again.post(CHAT, ASK);
  expect((await refused.json()).error).toMatchObject({
    code: 'budget_exhausted',
    message: expect.stringMatching(/daily budget of \$1.00 .*"b"/),
  });
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 25 * 3_600_000 });
  onTestFinished(() => vi.useRealTimers());
  expect((await again.post(CHAT, ASK)).status).toBe(200);
});

test("a key's budget binds that key alone, and never a free model", async () => {
  const { proxy, spend } = await paid();
  const { key } = (await proxy.api('POST', '/v1/config/users', { label: 'ci', budget: { usd: 0.4, period: 'month' } }))
    .body;
  const init = { headers: { authorization: `Bearer ${key}` } };
  expect(await spend(2, init)).toEqual([200, 429]);
  expect(await spend(1)).toEqual([200]);
  expect((await proxy.post(CHAT, { model: 'spare/m' }, init)).status).toBe(200);
});

test.each([
  [{}, 'spare', 200],
  [CLOUD, 'b', 429],
])('only a free fallback takes over (%j)', async (spareFields, backend, status) => {
  const { proxy, spend } = await paid({ budget: { usd: 0.1, period: 'day' }, fallback: ['spare'] }, spareFields);
  await spend(1);
  const response = await proxy.post(CHAT, ASK);
  expect([response.headers.get('x-tandem-backend'), response.status]).toEqual([backend, status]);
});

test('parallel requests reserve their share, and one that ends without usage is charged it', async () => {
  const { engine, proxy, budget } = await paid({ budget: ONE_DOLLAR });
  engine.script = { steps: [delta({ content: 'a' }), HANG] };
  const responses = await Promise.all(Array.from({ length: 8 }, () => proxy.post(CHAT, { ...ASK, stream: true })));
  expect(responses.filter(({ ok }) => ok)).toHaveLength(2);
  const { reserved_micros } = await budget();
  expect(reserved_micros).toBeGreaterThan(1_000_000);

  for (const response of responses) await response.body.cancel();
  await expect.poll(budget).toMatchObject({ spent_micros: reserved_micros, reserved_micros: 0 });
  expect((await proxy.rows()).map(({ cost_micros }) => cost_micros)).toEqual(Array(8).fill(null));
});

test('a request that the backend turned down costs nothing', async () => {
  const { engine, spend, budget } = await paid({ budget: ONE_DOLLAR });
  engine.next({ status: 400, json: { error: { message: 'no' } } });
  expect(await spend(1)).toEqual([400]);
  expect(await budget()).toMatchObject({ spent_micros: 0, reserved_micros: 0 });
});

test('under a budget, a cloud model without a price is refused and its list price offered', async () => {
  const { engine, proxy } = await paid({ budget: ONE_DOLLAR });
  const refusal = async () => (await (await proxy.post(CHAT, { model: 'b/gpt-4o' })).json()).error;
  await expect
    .poll(refusal)
    .toMatchObject({ code: 'price_required', message: expect.stringMatching(/list price is \$2.5 in/) });
  expect(engine.requests).toEqual([]);
});

test('80% and 100% are each announced once', async () => {
  const { proxy, spend } = await paid({ budget: ONE_DOLLAR });
  const events = await fetch(`${proxy.url}/v1/events`);
  await spend(4);
  let text = '';
  for await (const chunk of events.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('"percent":100')) break;
  }
  expect(text.match(/"percent":\d+/g)).toEqual(['"percent":80', '"percent":100']);
});
