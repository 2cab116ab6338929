import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DONE, delta, finish, usageFrame } from '../../proxy-core/testing/chat-frames';
import { HANG, hello } from '../../proxy-core/testing/fake-engine';
import { seededRandom } from '../../proxy-core/testing/sample-traffic';
import type { ServedApp } from '../browser/served-app';
import { column, expect, FULL, poll, query, requestsInTotal, SEED, STREAM, test, together } from './fixtures';

const KILLS = FULL ? 200 : 10;
const CLIENTS = 8;
const PROMISED_MS = 100;
const CHAT = '/v1/chat/completions';

/** Streams until the server has gone, and notes when each request ended. */
async function load(app: ServedApp, endedAt: Map<string, number>): Promise<void> {
  await together(CLIENTS, async () => {
    while (true) {
      const response = await app.post(CHAT, STREAM).catch(() => null);
      const text = await response?.text().catch(() => null);
      if (!text) return;
      endedAt.set(response.headers.get('x-tandem-request-id'), performance.now());
    }
  });
}

test(`${KILLS} kills under load leave both databases whole, with all that was promised`, async ({
  app,
  startEngine,
}) => {
  test.setTimeout(KILLS * 30_000);
  const random = seededRandom(SEED);
  const engine = await startEngine({ record: false });
  engine.script = (request) => ({ ...hello(request), delay: 10 });
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  const users: string[] = [];
  const oldestLost: number[] = [];
  let ended = 0;

  async function editConfig(round: number): Promise<void> {
    for (let edit = 0; ; edit++) {
      const label = `user-${round}-${edit}`;
      const response = await app.post('/v1/config/users', { label }).catch(() => null);
      if (!response) return;
      expect(response.ok).toBe(true);
      users.push(label);
      await sleep(40);
    }
  }

  for (let round = 0; round < KILLS; round++) {
    const endedAt = new Map<string, number>();
    const working = Promise.all([load(app, endedAt), editConfig(round)]);
    await poll(() => endedAt.size).toBeGreaterThan(3 * CLIENTS);
    await sleep(random() * 600);
    const killedAt = performance.now();
    await app.stop('SIGKILL');
    await working;

    if (random() < 0.2) {
      const starting = app.start().catch(() => {});
      await sleep(random() * 500);
      await app.stop('SIGKILL');
      await starting;
    }
    await app.start();

    expect(await app.api('GET', '/health'), `round ${round}`).toMatchObject({ damaged_databases: 0 });
    for (const file of ['config.db', 'ledger.db']) {
      const check = round === KILLS - 1 ? 'integrity_check' : 'quick_check';
      expect(query(app, file, (db) => db.pragma(check, { simple: true }))).toBe('ok');
    }
    const labels = new Set((await app.api('GET', '/v1/config/users')).data.map(({ label }) => label));
    expect(
      users.filter((label) => !labels.has(label)),
      'acknowledged changes that are gone',
    ).toEqual([]);

    const ids = column(app, 'SELECT request_id FROM stored_requests INDEXED BY requests_by_id');
    const stored = new Set(ids);
    expect([stored.size, await requestsInTotal(app)], 'distinct rows, and the total').toEqual([ids.length, ids.length]);
    oldestLost.push(Math.max(0, ...[...endedAt].flatMap(([id, at]) => (stored.has(id) ? [] : [killedAt - at]))));
    ended += endedAt.size;
  }

  const ages = oldestLost.map(Math.round).sort((a, b) => a - b);
  console.log(
    `${KILLS} kills, ${ended} requests, ${users.length} changes. ` +
      `Oldest request lost in a kill: median ${ages[KILLS / 2]} ms, worst ${ages.at(-1)} ms.`,
  );
  expect(
    ages.filter((age) => age > PROMISED_MS),
    'ages of lost requests; a starved machine can cause these',
  ).toEqual([]);
});

test('a normal quit lets streams end, ends the rest properly, and loses no row', async ({ app, startEngine }) => {
  const engine = await startEngine();
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  const refusesNewcomers = () => poll(() => fetch(`${app.url}/health`).then(Boolean, () => false)).toBe(false);
  engine.next(
    { steps: [delta({ content: 'Slow' }), refusesNewcomers, finish('stop'), usageFrame(10, 2), DONE] },
    { steps: [delta({ content: 'Endless' }), HANG] },
  );
  const slow = await app.post(CHAT, STREAM);
  const endless = await app.post(CHAT, STREAM);
  const endedAt = new Map<string, number>();
  const working = load(app, endedAt);
  await poll(() => endedAt.size).toBeGreaterThan(200);

  const exited = once(app.process, 'exit');
  await app.stop();
  await working;
  expect(await exited).toEqual([0, null]);
  expect(await slow.text()).toMatch(/"finish_reason":"stop".*\[DONE\]\n\n$/s);
  expect(await endless.text()).toMatch(/"shutting_down".*\[DONE\]\n\n$/s);

  const stored = new Set(column(app, 'SELECT request_id FROM stored_requests'));
  const answered = [...endedAt.keys(), ...[slow, endless].map(({ headers }) => headers.get('x-tandem-request-id'))];
  expect(answered.filter((id) => !stored.has(id))).toEqual([]);
  expect(stored.size, 'a row for each request that reached the engine').toBeGreaterThanOrEqual(engine.requests.length);
});
