import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { completion, usageOf } from '../testing/chat-frames';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../testing/one-backend';

const TOKEN = 'token-of-the-plugin';
const FIGURES = {
  prompt_tokens: 10,
  completion_tokens: 2,
  cached_tokens: 6,
  queue_ms: 7,
  prefill_ms: 20,
  decode_ms: 50,
  preemptions: 1,
  finish_reason: 'stop',
};

afterEach(() => vi.restoreAllMocks());

function skipAhead(ms) {
  const now = Date.now.getMockImplementation?.() ?? Date.now;
  vi.spyOn(Date, 'now').mockImplementation(() => now() + ms);
}

async function reporting(fields = {}) {
  const setup = await oneBackend(fields, { env: { TANDEM_COLLECT_TOKEN: TOKEN } });
  const { proxy, engine } = setup;
  let seq = 0;
  const send = (batch, path = '/v1/collect/b', token = TOKEN) =>
    proxy.post(path, batch, { headers: { authorization: `Bearer ${token}` } });
  /** The engine's clock is an hour behind. */
  const push = async (reports = [], steps = []) => {
    const sent_at = Date.now() / 1000 - 3600;
    const requests = reports.map(({ age = 0, ...report }) => ({
      seq: ++seq,
      t_end: sent_at - age,
      ...FIGURES,
      ...report,
    }));
    const numbered = steps.map((step) => ({ seq: ++seq, ...step }));
    return (await send({ instance: 'one', engine_version: '1.2', sent_at, requests, steps: numbered })).json();
  };
  const ask = async (body = ASK, headers = {}, path = CHAT) => {
    await (await proxy.post(path, body, { headers })).text();
    return engine.requests.at(-1);
  };
  const joins = async () => (await proxy.rows()).reverse().map((row) => row.l2_join);
  return { ...setup, send, push, ask, joins };
}

const chatId = (request) => `chatcmpl-${request.headers['x-request-id']}`;

test("a report overwrites the row's timings and cached count, and cost, totals and budget follow", async () => {
  const { proxy, push, ask, lastRow } = await reporting({ budget: { usd: 1, period: 'day' } });
  await proxy.api('PUT', '/v1/config/backends/b/models/m', { price: { input: 10, cached_input: 1, output: 20 } });
  const request = await ask(ASK_STREAM);
  const before = await lastRow();
  expect(before).toMatchObject({ l2_join: null, queue_ms: 0, cost_micros: 140 });

  const drafts = { spec_verify_ct: 3, spec_draft_tokens: 9, spec_accepted: 5, corrupted: false };
  expect(await push([{ id: chatId(request), ...drafts }])).toEqual({ accepted: { requests: 1, steps: 0 }, joined: 1 });
  const cost = { cached_tokens: 6, cost_micros: 86 };
  expect(await lastRow()).toEqual({
    ...before,
    ...cost,
    attempts: [{ ...before.attempts[0], ...cost, budget_micros: 86 }],
    ...{ queue_ms: 7, prompt_ms: 20, prefill_tps: 200, decode_ms: 50, decode_tps: 20 },
    ...{ l2_join: 'exact', preemptions: 1, engine_finish: 'stop', corrupted: false, engine_version: '1.2' },
    ...{ blocks: 3, draft_tokens: 9, draft_accepted: 5 },
  });
  const totals = JSON.stringify((await proxy.api('GET', '/v1/usage/totals?range=today')).body);
  expect(totals).toMatch(/"requests":1,.*"cost_micros":86,.*"cached_tokens":6,/);
  expect((await proxy.api('GET', '/v1/usage/budgets')).body.data).toMatchObject([{ spent_micros: 86 }]);
});

test('a report that comes first waits for its row, and a retry is an attempt of its own', async () => {
  const { engine, push, ask, lastRow } = await reporting();
  const unavailable = { status: 503, headers: { 'retry-after': '0' }, json: {} };
  engine.next(unavailable, async (request) => {
    await push([{ id: chatId(request) }]);
    return { json: completion({ content: 'Hi' }) };
  });
  await ask();
  expect(new Set(engine.requests.map(chatId)).size).toBe(2);
  expect(await lastRow()).toMatchObject({
    l2_join: 'exact',
    attempts: [{ cached_tokens: null }, { cached_tokens: 6 }],
  });
});

test("a client's id is kept, and when it repeats the counts tell its requests apart", async () => {
  const { engine, proxy, push, ask } = await reporting();
  await push();
  for (const tokens of [10, 30]) {
    engine.next({ json: completion({ content: 'Hi' }, 'stop', usageOf(tokens, 2)) });
    expect(chatId(await ask(ASK, { 'x-request-id': 'mine' }))).toBe('chatcmpl-mine');
  }
  expect((await ask({ ...ASK, request_id: 'in-body' })).headers['x-request-id']).toBeUndefined();
  await push([
    { id: 'chatcmpl-in-body', queue_ms: 3 },
    { id: 'chatcmpl-mine', prompt_tokens: 30, queue_ms: 2 },
    { id: 'chatcmpl-mine', queue_ms: 1 },
  ]);
  expect((await proxy.rows()).map((row) => row.queue_ms)).toEqual([3, 2, 1]);
});

test('a completion joins under its own prefix, unless it has several prompts or choices', async () => {
  const { push, ask, joins } = await reporting();
  for (const fields of [{ prompt: 'a' }, { prompt: [1, 2] }, { prompt: ['a', 'b'] }, { prompt: 'a', n: 2 }]) {
    const { headers } = await ask({ model: 'm', ...fields }, {}, '/v1/completions');
    await push([{ id: `cmpl-${headers['x-request-id']}-0` }]);
  }
  expect(await joins()).toEqual(['exact', 'exact', null, null]);
});

test("SGLang's body gets a rid only while its plugin reports, and keeps the client's", async () => {
  const { push, ask, joins } = await reporting({ kind: 'sglang' });
  expect((await ask()).bytes.toString()).toBe(JSON.stringify(ASK));
  await push([{ id: 'its-own' }]);
  const { body, bytes } = await ask();
  expect(bytes.toString()).toBe(JSON.stringify({ ...ASK, rid: body.rid }));
  expect((await ask({ ...ASK, rid: 'mine' })).body.rid).toBe('mine');
  await push([{ id: body.rid }, { id: 'mine' }]);
  expect(await joins()).toEqual(['approximate', 'exact', 'exact']);
  skipAhead(60_000);
  expect((await ask()).body.rid).toBeUndefined();
});

test('a batch that is sent again counts once, and another instance numbers for itself', async () => {
  const { send } = await reporting();
  const batch = { instance: 'a', requests: [{ seq: 2 }, { seq: 1 }, { seq: 2 }], steps: [{ seq: 1 }] };
  const accepted = async (json) => (await (await send(json)).json()).accepted;
  expect(await accepted(batch)).toEqual({ requests: 2, steps: 1 });
  expect(await accepted({ ...batch, requests: [{ seq: 2 }, { seq: 3 }] })).toEqual({ requests: 1, steps: 0 });
  expect(await accepted({ ...batch, instance: 'b' })).toEqual({ requests: 2, steps: 1 });
});

test('a bad batch gets a 4xx that names the cause, and nothing of it is taken', async () => {
  const { proxy, send, ask, joins } = await reporting();
  const good = { seq: 1, ...FIGURES, id: chatId(await ask()) };
  const huge = new Blob([`{"instance":"${'x'.repeat(8 * 2 ** 20)}"}`]);
  const chunked = { body: huge.stream(), duplex: 'half', headers: { authorization: `Bearer ${TOKEN}` } };
  const cases = [
    [() => proxy.post('/v1/collect/b', {}), 401, 'collect token'],
    [() => send({}, '/v1/collect/nobody', 'wrong'), 401, 'collect token'],
    [() => send({}, '/v1/collect/nobody'), 404, 'no backend "nobody"'],
    [() => send('{"instance":'), 400, 'not valid JSON'],
    [() => send({ requests: [good] }), 400, 'instance'],
    [() => send({ instance: 'a', requests: [good, { seq: 2, queue_ms: -1 }] }), 400, 'requests.1.queue_ms'],
    [() => send({ instance: 'a', steps: Array(10_001).fill({}) }), 400, 'steps: Too big'],
    [async () => send(await huge.text()), 413, 'larger than'],
    [() => proxy.post('/v1/collect/b', '', chunked), 413, 'larger than'],
  ];
  for (const [request, status, cause] of cases) {
    const response = await request();
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(cause)]);
  }
  expect(await joins()).toEqual([null]);
  expect(await (await send({ instance: 'a', requests: [good] })).json()).toMatchObject({ joined: 1 });
});

test('without the variable, a private file holds the token', async () => {
  const { proxy } = await oneBackend();
  const path = join(proxy.dataDir, 'dash-collect.token');
  const headers = { authorization: `Bearer ${readFileSync(path, 'utf8').trim()}` };
  expect((await proxy.post('/v1/collect/b', { instance: 'a' }, { headers })).status).toBe(200);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('an engine that has stopped pushing is read from its stats page', async () => {
  const { engine, ask, lastRow } = await reporting();
  const requests = [{ seq: 1, ...FIGURES, id: chatId(await ask()) }];
  engine.pages.set('/tandem/stats', { json: { instance: 'a', requests } });
  skipAhead(25_000);
  await expect.poll(lastRow, { timeout: 20_000 }).toMatchObject({ l2_join: 'exact', queue_ms: 7 });
});
