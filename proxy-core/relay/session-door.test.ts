import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRemembering } from '../testing/remembering';
import { startTestProxy, tempFolder } from '../testing/test-proxy';

const AFAR = { 'x-forwarded-for': '192.0.2.7' };
const PAGE = { origin: 'https://page.example' };
const SHELL = {
  type: 'function',
  function: { name: 'bash', parameters: { properties: { command: { type: 'string' } } } },
};

const get = (proxy, path, headers) => fetch(proxy.url + path, { headers });
const names = async (response) => (await response.json()).data.map(({ name }) => name);

/** A user's session, and the path that its model was given. */
async function withSession() {
  const started = await startRemembering();
  const { proxy, say } = started;
  const user = (await proxy.api('POST', '/v1/config/users', { label: 'laptop' })).body;
  const headers = { authorization: `Bearer ${user.key}`, 'x-session-id': 'ses_1' };
  const { prompt } = await say('Fix the build', { headers, body: { tools: [SHELL] } });
  return { ...started, user, address: new RegExp(`${proxy.url}(/s/[\\w-]{12})/v1/library`).exec(prompt)[1] };
}

test('every shipped skill fits a note whole, and is found by a user’s words', async () => {
  const proxy = await startTestProxy();
  const wishes = {
    'async-javascript': 'unhandled promise rejection in my node script',
    'classify-with-laya': 'label 500 support tickets',
    'csv-data': 'Excel export drops leading zeros',
    'dates-and-time-zones': 'off by an hour after daylight saving',
    'failing-test': 'this test is flaky',
    'git-conflicts': 'rebase stopped with conflicts',
    'page-layout': 'the cards overflow on mobile, fix the CSS',
    'python-environment': 'ModuleNotFoundError after pip install',
    'shell-scripts': 'bash loop breaks on spaces',
    'sql-queries': 'slow query on the orders table',
    'svg-drawing': 'draw a pelican as SVG',
    'threejs-black-screen': 'my three.js scene is black',
  };
  expect(await names(await get(proxy, '/v1/library'))).toEqual(Object.keys(wishes));
  for (const [name, q] of Object.entries(wishes)) {
    expect(await names(await get(proxy, `/v1/library/search?${new URLSearchParams({ q, k: '1' })}`))).toEqual([name]);
  }
  for (const { body, brief } of (await proxy.api('GET', '/v1/conductor/library')).body.data) {
    expect(brief).toBe(body.split('\n\n## Reference')[0]);
  }
  expect(await (await get(proxy, '/v1/library/git-conflicts')).text()).toMatch(/^# git-conflicts\n.*## Reference/s);
  expect((await get(proxy, '/v1/library/..%2Fconfig.db')).status).toBe(404);
  expect((await (await get(proxy, '/v1/library/search')).json()).error.message).toContain('?q=');
});

test('the user’s skills join or replace the shipped ones, and a broken one is named and skipped', async () => {
  const proxy = await startTestProxy();
  const [own, more] = [join(proxy.dataDir, 'conductor/dash-skills'), tempFolder()];
  const put = (folder, text) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'SKILL.md'), text);
  };
  put(join(own, 'Ship It'), '\uFEFF---\r\nDescription: Use when: releasing to Kubernetes\r\n---\r\nTag, then push.');
  put(join(own, 'broken'), 'No front matter');
  put(join(more, 'sql'), '---\nname: sql-queries\ndescription: >\n  Our\n  tables\n---\nAsk first.');
  await proxy.api('PUT', '/v1/conductor/documents/library', {
    value: { folders: [more, join(more, 'gone')] },
    note: 'Test',
  });

  expect(await names(await get(proxy, '/v1/library/search?q=kubernetes'))).toEqual(['ship-it']);
  expect(await (await get(proxy, '/v1/library/sql-queries')).text()).toBe(
    '# sql-queries\n\nOur tables\n\nAsk first.\n',
  );
  const { data, problems } = (await proxy.api('GET', '/v1/conductor/library')).body;
  expect(data).toHaveLength(13);
  expect(problems).toEqual([
    { file: join(more, 'gone'), problem: 'There is no such folder' },
    { file: join(own, 'broken/SKILL.md'), problem: expect.stringContaining('description') },
  ]);
});

test('without a token the routes follow the gate, CORS included', async () => {
  const proxy = await startTestProxy();
  const { key } = (await proxy.api('POST', '/v1/config/users', { label: 'laptop' })).body;
  for (const prefix of ['', '/s/unknown12345']) {
    const statuses = async (headers) => [
      (await get(proxy, `${prefix}/v1/library`, headers)).status,
      (await proxy.post(`${prefix}/v1/laya/ask`, { question: 'Q', text: 'T' }, { headers })).status,
    ];
    expect(await statuses({})).toEqual([200, 503]);
    expect(await statuses(AFAR)).toEqual([401, 401]);
    expect(await statuses(PAGE)).toEqual([403, 403]);
    expect(await statuses({ ...AFAR, ...PAGE, authorization: `Bearer ${key}` })).toEqual([200, 503]);
  }
  const preflight = (asked) =>
    fetch(`${proxy.url}/v1/laya/ask`, {
      method: 'OPTIONS',
      headers: { ...PAGE, 'access-control-request-headers': asked },
    });
  expect([(await preflight('content-type')).status, (await preflight('authorization')).status]).toEqual([403, 204]);
  expect((await get(proxy, '/v1/library', PAGE)).headers.get('access-control-allow-origin')).toBeNull();
  expect((await get(proxy, '/v1/laya/ask')).headers.get('allow')).toBe('POST');
});

test('a token opens the two routes and nothing else, at its user’s cost, and is journaled to its session', async () => {
  const { proxy, address, model, journal } = await withSession();
  const headers = { ...AFAR, ...PAGE };
  await proxy.api('PUT', '/v1/conductor/documents/roles', { value: { decider: 'backend:box/m' }, note: 'Test' });
  model.answer = 'yes';
  expect((await get(proxy, `${address}/v1/library/csv-data`, headers)).headers.get('access-control-allow-origin')).toBe(
    PAGE.origin,
  );
  expect((await fetch(`${proxy.url}${address}/v1/laya/ask`, { method: 'OPTIONS', headers })).status).toBe(204);
  const asked = await proxy.post(
    `${address}/v1/laya/ask`,
    { question: 'Q', text: 'T', model: 'box/other' },
    { headers },
  );
  expect(await asked.json()).toMatchObject({ label: 'yes', model: 'box/m' });
  expect((await proxy.rows())[0]).toMatchObject({ client_kind: 'harness:laya', user: 'laptop' });
  expect((await journal('session_key=ses_1')).slice(-2)).toMatchObject([
    { kind: 'library', user: 'laptop', trigger: 'The skill csv-data was read.' },
    { kind: 'laya', user: 'laptop' },
  ]);

  for (const path of ['', '/v1/models', '/v1/config', '/v1/conductor/library', '/health', '/v1/library/a/b']) {
    expect((await get(proxy, address + path)).status, path).toBe(404);
  }
  const chat = { model: 'box/m', messages: [] };
  expect((await proxy.post(`${address}/v1/chat/completions`, chat)).status).toBe(404);
  const asKey = { ...AFAR, authorization: `Bearer ${address.slice(3)}` };
  expect((await proxy.post('/v1/chat/completions', chat, { headers: asKey })).status).toBe(401);
});

test('a token survives a restart, and ends with its key or after 48 hours', async () => {
  const { proxy: first, address, user } = await withSession();
  await first.close();
  const proxy = await startTestProxy({ dataDir: first.dataDir });
  const status = async () => (await get(proxy, `${address}/v1/library`, AFAR)).status;
  expect(await status()).toBe(200);
  await proxy.api('PATCH', `/v1/config/users/${user.id}`, { enabled: false });
  expect(await status()).toBe(401);
  await proxy.api('PATCH', `/v1/config/users/${user.id}`, { enabled: true });

  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 47.9 * 3_600_000 });
  expect(await status()).toBe(200);
  vi.setSystemTime(Date.now() + 0.1 * 3_600_000);
  expect(await status()).toBe(401);
});

test('each caller gets 240 texts a minute', async () => {
  const { proxy, address } = await withSession();
  const ask = (prefix, count) => proxy.post(`${prefix}/v1/laya/ask`, { question: 'Q', texts: Array(count).fill('T') });
  expect((await ask('', 239)).status).toBe(503);
  const refused = await ask('', 2);
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get('retry-after'))).toSatisfy((seconds) => seconds > 0 && seconds <= 60);
  expect([(await ask('', 1)).status, (await ask(address, 240)).status]).toEqual([503, 503]);
});

test('each caller gets 240 library calls a minute', async () => {
  const proxy = await startTestProxy();
  const statuses = [];
  for (let call = 0; call < 241; call += 1) statuses.push((await get(proxy, '/v1/library/csv-data')).status);
  expect(statuses).toEqual([...Array(240).fill(200), 429]);
});
