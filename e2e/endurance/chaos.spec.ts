import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { seededRandom } from '../../proxy-core/testing/sample-traffic';
import type { ServedApp } from '../browser/served-app';
import { answerTo, GARBAGE } from './chaos-engine';
import { bodyOf, type Fault, PATHS, type Plan, planOf, wordsOf } from './chaos-plan';
import { readStream, readWhole } from './chaos-reading';
import { column, expect, FULL, poll, query, SEED, test, together } from './fixtures';

const REQUESTS = FULL ? 100_000 : 20_000;
const CLIENTS = 48;
const TOTALS = '/v1/usage/totals?range=all';
/** The smallest thing that a request could leave behind, its row, takes about a kilobyte. */
const MOST_BYTES_PER_REQUEST = 250;
const HARMLESS: Fault[] = ['none', 'split_bytes', 'slow_reader'];
const STALLS: Fault[] = ['stalls_before_answer', 'stalls_in_answer'];

const BACKENDS = {
  translated: { protocols: 'translate' },
  native: { protocols: 'native' },
  conducted: { harness: 'on' },
  capped: { max_inflight: 2, fallback: ['translated/m'] },
  paid: { budget: { usd: 1e6, period: 'day' } },
  edited: {},
  passing: {},
};

async function probe(app: ServedApp): Promise<{ bytes: number; sockets: number; timers: number }> {
  const from = app.output.length;
  app.process.kill('SIGUSR2');
  await poll(() => app.output.slice(from)).toMatch(/probe .*\n/);
  return JSON.parse(/probe (.*)/.exec(app.output.slice(from))[1]);
}

test(`${REQUESTS} requests in chaos: a row each, well-formed answers, and nothing left`, async ({
  app,
  startEngine,
}) => {
  test.setTimeout(600_000 + REQUESTS * 30);
  await app.start({ env: { NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'probe.cjs'))}` } });
  const engine = await startEngine({ record: false });
  const shared = { kind: 'vllm', url: engine.url, models_mode: 'list', models: ['m'] };
  const timeouts = { timeout_first_byte: 2, timeout_idle: 2 };
  const add = (id: string) => app.api('POST', '/v1/config/backends', { id, ...shared, ...timeouts, ...BACKENDS[id] });
  const edit = (id: string, fields: object) => app.api('PATCH', `/v1/config/backends/${id}`, fields);
  for (const id of Object.keys(BACKENDS)) await add(id);
  await app.api('PUT', '/v1/config/backends/paid/models/m', { price: { input: 1, output: 2 } });

  const random = seededRandom(SEED);
  const pool = new Pool(app.url, { connections: CLIENTS });
  const underWay = new Map<number, { plan: Plan; leave(): void }>();
  // A prompt names its request by a tag. Tags come round again, so that what is kept per prompt fills up early.
  const freeTags = Array.from({ length: 2 * CLIENTS }, (_, tag) => tag);
  const wrong: string[] = [];
  const counts = { answered: 0, failed: 0, left: 0, bad: 0, edits: 0, atEngine: 0 };
  const answeredWell = new Set<number>();
  let sent = 0;

  engine.script = (request) => {
    const { plan, leave } = underWay.get(Number(/Request #(\d+)/.exec(request.bytes.toString())?.[1])) ?? {};
    if (!plan) return { status: 410, json: { error: { message: 'Its client has gone.' } } };
    counts.atEngine++;
    void request.closed.then(() => counts.atEngine--);
    const leavesNow = plan.fault === 'leaves_before_answer' || (plan.fault === 'leaves_in_answer' && !plan.stream);
    const { max_tokens, max_output_tokens } = request.body;
    if (leavesNow && (max_tokens ?? max_output_tokens) === plan.number) leave();
    return answerTo(request, plan);
  };

  async function ask(plan: Plan): Promise<void> {
    const { number, protocol, fault } = plan;
    const leaving = new AbortController();
    const tag = freeTags.shift();
    underWay.set(tag, { plan, leave: () => leaving.abort() });
    try {
      const headers = { 'content-type': 'application/json', 'x-session-id': `session-${tag}` };
      const answer = await pool.request({
        method: 'POST',
        path: PATHS[protocol],
        headers,
        body: bodyOf(plan, tag),
        signal: leaving.signal,
      });
      const streamed = String(answer.headers['content-type']).startsWith('text/event-stream');
      const chunks: Buffer[] = [];
      for await (const chunk of answer.body) {
        if (fault === 'leaves_in_answer' && streamed) return void counts.left++;
        if (fault === 'slow_reader') await sleep(10);
        chunks.push(chunk);
      }
      // A stream that is passed through keeps the backend's bytes, its garbage among them.
      const text = Buffer.concat(chunks).toString().replace(GARBAGE, '');
      const reading = streamed ? readStream(protocol, text) : readWhole(protocol, answer.statusCode, text);
      counts[reading.failed ? 'failed' : 'answered']++;
      if (!reading.failed)
        assert.ok(reading.text === wordsOf(plan).join(''), `other words: ${reading.text.slice(0, 80)}`);
      if (!reading.failed && HARMLESS.includes(fault)) answeredWell.add(number);
      const mayFail = !HARMLESS.includes(fault) || plan.backend === 'edited' || plan.backend === 'passing';
      assert.ok(mayFail || !reading.failed, `failed without a cause: ${text.slice(-300)}`);
      assert.ok(!STALLS.includes(fault) || reading.failed, 'a stall went unnoticed');
    } catch (error) {
      if (leaving.signal.aborted) counts.left++;
      else wrong.push(`${JSON.stringify({ ...plan, number: undefined })}: ${error.message}`);
    } finally {
      underWay.delete(tag);
      freeTags.push(tag);
    }
  }

  async function keepEditing(until: number): Promise<void> {
    const choose = seededRandom(SEED + until);
    while (sent < until) {
      const pick = (...values: unknown[]) => values[Math.floor(choose() * values.length)];
      await edit('edited', {
        enabled: pick(true, true, true, false),
        harness: pick('off', 'shadow', 'on'),
        protocols: pick('auto', 'translate'),
        max_inflight: pick(null, 1, 8),
        url: pick(engine.url, engine.url.replace('127.0.0.1', 'localhost')),
      });
      await app.api('DELETE', '/v1/config/backends/passing');
      await add('passing');
      counts.edits += 3;
      await sleep(200);
    }
  }

  async function memoryAfter(until: number): Promise<number> {
    const clients = together(CLIENTS, async () => {
      while (sent < until) {
        const plan = planOf(++sent, random);
        if (plan.fault === 'bad_request') counts.bad++;
        await ask(plan);
      }
    });
    await Promise.all([clients, keepEditing(until)]);
    await poll(async () => (await app.api('GET', '/v1/status')).running, 'running requests').toBe(0);
    expect.soft((await app.api('GET', `${TOTALS}&client=other`)).requests, 'requests in the totals').toBe(until);
    return (await probe(app)).bytes;
  }

  const halfWay = await memoryAfter(REQUESTS / 2);
  const atEnd = await memoryAfter(REQUESTS);
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  console.log(`${JSON.stringify(counts)}; heap ${megabytes(halfWay)} MB half-way, ${megabytes(atEnd)} MB at the end`);
  expect.soft([...new Set(wrong)].slice(0, 30), `${wrong.length} wrong answers`).toEqual([]);
  expect.soft((atEnd - halfWay) / (REQUESTS / 2), 'bytes kept per request').toBeLessThan(MOST_BYTES_PER_REQUEST);

  // The conductor's own questions to the engine have rows too, under a client of their own.
  const ofClients = "FROM requests WHERE client_kind = 'other'";
  const rows = query(app, 'ledger.db', (db) =>
    db.prepare(`SELECT max_tokens, finish_reason, prompt_tokens, completion_tokens ${ofClients}`).raw().all(),
  );
  expect(rows.length).toBe(REQUESTS);
  expect(new Set(rows.flatMap(([number]) => number ?? [])).size, 'requests with a row').toBe(REQUESTS - counts.bad);
  const miscounted = rows.filter(([number, ...figures]) => answeredWell.has(number) && figures.join() !== 'stop,10,2');
  expect(miscounted.slice(0, 10), 'rows of good answers').toEqual([]);
  const [cost] = column(app, 'SELECT sum(cost_micros) FROM requests');
  expect((await app.api('GET', TOTALS)).cost_micros).toBe(cost);
  expect(column(app, "SELECT count(*) FROM conductor_events WHERE outcome = 'fault'"), 'conductor faults').toEqual([0]);

  await poll(() => counts.atEngine, 'requests that the engine still serves').toBe(0);
  expect((await app.api('GET', '/v1/usage/budgets')).data).toMatchObject([{ reserved_micros: 0 }]);
  for (const backend of Object.keys(BACKENDS) as Plan['backend'][]) {
    await edit(backend, { enabled: true, max_inflight: 1, fallback: [] });
    await ask({ number: ++sent, protocol: 'chat', backend, stream: true, fault: 'none' });
    expect(answeredWell.has(sent), `the one slot of ${backend} is free`).toBe(true);
  }

  await Promise.all([pool.close(), engine.close()]);
  await expect.poll(() => probe(app), { timeout: 30_000 }).toMatchObject({ sockets: 0, timers: 0 });
});
