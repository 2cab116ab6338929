import { Agent } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ASK, CHAT, oneBackend } from '../testing/one-backend';
import { rawRequest } from '../testing/raw-http';

const REMOTE = { 'x-forwarded-for': '203.0.113.9' };
const FOREIGN = { origin: 'https://page.example' };

async function gated(fields, options) {
  const { proxy, engine, lastRow } = await oneBackend(fields, options);
  const chat = (headers) => rawRequest(proxy.url + CHAT, { method: 'POST', headers }, JSON.stringify(ASK));
  const get = async (path, headers) => (await rawRequest(proxy.url + path, { headers })).status;
  const statuses = async (headers) => [
    (await chat(headers)).status,
    await get('/v1/models', headers),
    await get('/v1/config', headers),
  ];
  const newUser = async (more = {}) => {
    const { id, key } = (await proxy.api('POST', '/v1/config/users', { label: 'laptop', ...more })).body;
    return { id, key, bearer: { authorization: `Bearer ${key}` } };
  };
  return { proxy, engine, lastRow, chat, statuses, newUser };
}

describe('web pages', () => {
  test('are refused by their Host or Origin, with a row', async () => {
    const { proxy, engine, statuses, lastRow } = await gated();
    const strangers = [
      { host: 'rebound.example' },
      { host: 'localhost.rebound.example:80' },
      FOREIGN,
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
    ];
    for (const headers of strangers) expect(await statuses(headers), JSON.stringify(headers)).toEqual([403, 403, 403]);
    expect(engine.requests).toEqual([]);
    expect(await lastRow()).toMatchObject({ status: 403, error_type: 'foreign_origin', user: null });
    for (const headers of [
      { host: 'LOCALHOST:1' },
      { host: '[::1]:1' },
      { host: 'host.docker.internal' },
      { origin: proxy.url },
    ]) {
      expect(await statuses(headers), JSON.stringify(headers)).toEqual([200, 200, 200]);
    }
  });

  test('reach the model routes, and never the admin API, with a key or an allowed origin', async () => {
    const env = { TANDEM_ALLOWED_ORIGINS: 'https://chat.example', TANDEM_ALLOWED_HOSTS: 'box.example' };
    const { proxy, chat, statuses, newUser } = await gated({}, { env });
    const { bearer } = await newUser();
    for (const headers of [{ origin: 'https://chat.example' }, { ...FOREIGN, ...bearer }]) {
      expect(await statuses(headers)).toEqual([200, 200, 403]);
      expect((await chat(headers)).headers['access-control-allow-origin']).toBe(headers.origin);
    }
    expect(await statuses({ host: 'box.example' })).toEqual([200, 200, 200]);

    const preflight = async (path, asked) => {
      const headers = { ...FOREIGN, 'access-control-request-headers': asked };
      return (await rawRequest(proxy.url + path, { method: 'OPTIONS', headers })).status;
    };
    expect([
      await preflight(CHAT, 'authorization'),
      await preflight(CHAT, 'content-type'),
      await preflight('/v1/config', 'authorization'),
    ]).toEqual([204, 403, 403]);
  });
});

describe('other machines', () => {
  test('need a key from the first key on', async () => {
    const { statuses, newUser, lastRow } = await gated();
    expect(await statuses(REMOTE)).toEqual([200, 200, 403]);
    const { key, bearer } = await newUser();
    expect(await statuses(REMOTE)).toEqual([401, 401, 403]);
    expect(await statuses({ ...REMOTE, ...bearer })).toEqual([200, 200, 403]);
    expect(await statuses({ ...REMOTE, 'x-api-key': key, authorization: 'Bearer dummy' })).toEqual([200, 200, 403]);
    expect(await lastRow()).toMatchObject({ user: 'laptop', client_id: expect.stringMatching(/^k:[0-9a-f]{12}$/) });
  });

  test('need one before that for a backend that holds a key', async () => {
    const { chat, engine } = await gated({ key: 'backend-key' });
    expect((await chat(REMOTE)).status).toBe(401);
    expect(engine.requests).toEqual([]);
  });

  test('are everyone when loopback is not trusted', async () => {
    const { proxy, statuses } = await gated({}, { flags: { trustLoopback: false } });
    expect(await statuses({})).toEqual([401, 401, 403]);
    expect((await proxy.api('GET', '/health')).status).toBe(200);
  });
});

test('a disabled or deleted key is refused on loopback too, and a placeholder is not', async () => {
  const { proxy, chat, newUser, lastRow } = await gated();
  const { id, bearer } = await newUser();
  await proxy.api('PATCH', `/v1/config/users/${id}`, { enabled: false });
  expect((await chat(bearer)).status).toBe(401);
  await proxy.api('DELETE', `/v1/config/users/${id}`);
  expect((await chat(bearer)).status).toBe(401);
  expect((await chat({ authorization: 'Bearer dummy' })).status).toBe(200);
  expect((await lastRow()).user).toBe('local');
});

test('a key sees and uses only the models that it is allowed', async () => {
  const { proxy, newUser } = await gated({ models: ['big', 'small-1'] });
  const { bearer: headers } = await newUser({ models: ['b/small-*'] });
  const { data } = await (await fetch(`${proxy.url}/v1/models`, { headers })).json();
  expect(data.map(({ id }) => id)).toEqual(['small-1']);
  const status = async (model) => (await proxy.post(CHAT, { model }, { headers })).status;
  expect([await status('small-1'), await status('big'), await status('b/big')]).toEqual([200, 403, 403]);
});

test.each([
  ['opencode/1.19.5 ai-sdk/x', 'hi', 'opencode'],
  ['codex_exec/0.177.4', 'hi', 'codex'],
  ['claude-cli/2.1.358 (external, cli)', 'hi', 'claude-code'],
  ['QwenCode/0.24.4 (linux; x64)', 'hi', 'qwen-code'],
  ['OpenAI/JS 6.26.0', 'You are operating inside pi, a harness', 'pi'],
  ['OpenAI/JS 6.26.0', 'hi', 'openai-sdk'],
])('the ledger names the client behind %s', async (userAgent, content, kind) => {
  const { proxy, lastRow } = await gated();
  await proxy.post(
    CHAT,
    { model: 'm', messages: [{ role: 'system', content }] },
    { headers: { 'user-agent': userAgent } },
  );
  expect((await lastRow()).client_kind).toBe(kind);
});

test('each request on one connection is judged by its own headers, and by the settings of that moment', async () => {
  const { proxy, newUser, lastRow } = await gated();
  const { id, key, bearer } = await newUser();
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  const sockets = new Set();
  agent.on('free', (socket) => sockets.add(socket));
  const chat = async (headers) =>
    (await rawRequest(proxy.url + CHAT, { method: 'POST', headers, agent }, JSON.stringify(ASK))).status;

  const proxied = ['x-forwarded-for', 'x-real-ip', 'forwarded', 'x-forwarded-host', 'x-forwarded-proto', 'via'];
  const refused = [
    ...proxied.map((name) => [{ [name]: '' }, 401]),
    [{ host: 'rebound.example' }, 403],
    [FOREIGN, 403],
    [{ authorization: `Bearer ${key}x` }, 401],
    [{ 'x-api-key': `${key}x` }, 401],
  ];
  for (const [headers, status] of refused) expect([await chat({}), await chat(headers)]).toEqual([200, status]);

  expect([await chat(bearer), await chat(bearer)]).toEqual([200, 200]);
  expect((await lastRow()).user).toBe('laptop');
  await proxy.api('PATCH', `/v1/config/users/${id}`, { enabled: false });
  expect(await chat(bearer)).toBe(401);
  expect(sockets.size).toBe(1);
});
