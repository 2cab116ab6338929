import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listPriceOf, priceSchema } from '../contract/price';
import { sampleAttempt, sampleRow, seedLedger } from '../testing/sample-rows';
import { sampleTraffic } from '../testing/sample-traffic';
import { startEngine, startTestProxy, tempFolder } from '../testing/test-proxy';

function proxyWith(rows) {
  const dataDir = tempFolder();
  seedLedger(join(dataDir, 'ledger.db'), rows);
  return startTestProxy({ dataDir });
}

test('a request is in the list, the detail and the totals as soon as it has ended', async () => {
  const engine = await startEngine({ models: ['m'] });
  const proxy = await startTestProxy({ backends: [{ id: 'box', kind: 'vllm', url: engine.url }] });
  const answer = await proxy.post('/v1/chat/completions', {
    model: 'box/m',
    messages: [{ role: 'user', content: 'Hi' }],
  });
  const { usage } = await answer.json();
  const id = answer.headers.get('x-tandem-request-id');

  const { body: page } = await proxy.api('GET', '/v1/usage/requests?limit=5&cursor=');
  expect(page).toMatchObject({ data: [{ request_id: id, prompt_tokens: usage.prompt_tokens }], next: null });
  expect((await proxy.api('GET', `/v1/usage/requests/${id}`)).body).toEqual(page.data[0]);
  expect((await proxy.api('GET', '/v1/usage/requests/gone')).status).toBe(404);
  expect((await proxy.api('GET', '/v1/usage/totals?range=24h')).body).toMatchObject({ requests: 1, unpriced: 1 });
  expect((await proxy.api('GET', '/v1/usage/facets')).body).toMatchObject({ backend: ['box'], model: ['m'] });
});

test('a bad parameter is named', async () => {
  const proxy = await startTestProxy();
  const queries = [
    'limit=0',
    'limit=many',
    'cursor=x',
    'tz=Mars/Base',
    'tz=%2B05:07',
    'range=week',
    'from=2026-02-30',
    'to=2026-01-01&from=2026-02-01',
    'bakend=box',
  ];
  for (const query of queries) {
    const { status, body } = await proxy.api('GET', `/v1/usage/requests?${query}`);
    expect([query, status, body.error.field]).toEqual([query, 422, query.split('=')[0]]);
  }
});

test('an export holds every filtered row, across its chunks', async () => {
  const rows = [...sampleTraffic({ count: 1300, days: 3 })];
  const proxy = await proxyWith(rows);
  const expected = rows.filter((row) => row.user === 'local').reverse();
  expect(expected.length).toBeGreaterThan(500);

  expect((await proxy.api('GET', '/v1/usage/export?format=json&user=local')).body).toEqual(expected);
  expect((await proxy.api('GET', '/v1/usage/export?format=json&user=nobody')).body).toEqual([]);
  const [header, ...lines] = (await (await fetch(`${proxy.url}/v1/usage/export?user=local`)).text())
    .trim()
    .split('\r\n');
  const idAt = header.split(',').indexOf('request_id');
  expect(lines.map((line) => line.split(',')[idAt])).toEqual(expected.map((row) => row.request_id));
});

test('in CSV, text stays text, and unknown stays empty', async () => {
  const labels = ['=1+1', '+1', '-1', '@x', '\t=1', 'a;=1', 'büro, "2"'];
  const rates = { input: 0.3, cached_input: null, cache_write: null, output: 1.2 };
  const rows = labels.map((user, index) =>
    sampleRow({ user, attempts: [sampleAttempt({ rates: index ? null : rates })] }),
  );
  const proxy = await proxyWith(rows);
  const csv = Buffer.from(await (await fetch(`${proxy.url}/v1/usage/export`)).arrayBuffer()).toString();

  expect(csv).toMatch(/^\uFEFFtime,cost_usd,ts_ms,/);
  for (const cell of ["'=1+1", "'+1", "'-1", "'@x", `"'\t'=1"`, `"a;'=1"`, '"büro, ""2"""'])
    expect(csv).toContain(`,${cell},`);
  expect(csv.match(/(?<=Z,)[^,]*/g)).toEqual(['', '', '', '', '', '', '0.000054']);
});

test('list prices are dated and valid, and find a dated snapshot', async () => {
  const proxy = await startTestProxy();
  const { body: list } = await proxy.api('GET', '/v1/config/prices/seed');
  expect(list.as_of).toMatch(/^\d{4}-\d\d-\d\d$/);
  expect(Object.keys(list.providers)).toEqual(['openai', 'anthropic', 'deepseek', 'openrouter']);
  expect(
    Object.values(list.providers)
      .flatMap(Object.values)
      .filter((price) => !priceSchema.safeParse(price).success),
  ).toEqual([]);
  expect(listPriceOf(list, 'deepseek', 'deepseek-flash')).toMatchObject({
    input: 0.3,
    cached_input: 0.006,
    output: 1.2,
    offpeak: { input: 0.15, cached_input: 0.003, output: 0.6 },
  });
  expect(listPriceOf(list, 'anthropic', 'claude-sonnet-4-5-20250929')).toMatchObject({ input: 3, cache_write: 3.75 });
  expect(listPriceOf(list, 'openai', 'constructor')).toBeNull();
});
