import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { MAX_CONNECTIONS } from '../../proxy-core/relay/bounded-server';
import { expect, test } from './fixtures';

const MIB = 1024 * 1024;
const MEMORY_CAP = 2048 * MIB;
const HEAD = 'POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\n';

test.beforeEach(async ({ app, startEngine }) => {
  await app.start({ wrapper: ['prlimit', `--data=${MEMORY_CAP}`], env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'generic', url: (await startEngine()).url });
});

test.afterEach(async ({ app }) => {
  await expect.poll(() => app.chat('box/m').catch(String), 'it still serves').toBe(200);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${app.process.pid}/status`, 'utf8'))[1];
  console.log(`Peak memory: ${Math.round(peak / 1024)} MiB`);
});

/** Writes to a connection of its own. `answer` is what came back first. */
function send(app, ...parts) {
  const socket = connect(Number(new URL(app.url).port), '127.0.0.1').on('error', () => {});
  for (const part of parts) socket.write(part);
  return { socket, answer: new Promise<string>((resolve) => socket.once('data', (data) => resolve(String(data)))) };
}

const post = (app, body, headers = '') => send(app, `${HEAD}${headers}Content-Length: ${body.length}\r\n\r\n`, body);
const filled = (start, filling, end = '') =>
  Buffer.concat([Buffer.from(start), Buffer.alloc(60 * MIB, filling), Buffer.from(end)]);

test('bodies that would swell in memory are refused by name', async ({ app }) => {
  const bomb = Buffer.concat(Array(4096).fill(gzipSync(Buffer.alloc(MIB, ' '))));
  const cases = [
    [() => post(app, filled('{"a":', '[')), /400 .*nested more than 512/s],
    [() => post(app, filled('{"a":[', '{},')), /400 .*more than 2000000 values/s],
    [() => post(app, filled('{', '"model":0,')), /400 .*more than 1000 fields/s],
    [() => post(app, filled('{"model":"', 'x', '"}')), /400 .*1 to 512 characters/s],
    [() => post(app, bomb, 'Content-Encoding: gzip\r\n'), /413 .*64 MiB/s],
    [() => send(app, `${HEAD}Content-Length: ${2 ** 40}\r\n\r\n`), /413 .*64 MiB/s],
    [() => send(app, `${HEAD}Cookie: ${'x'.repeat(70_000)}\r\n\r\n`), /431 Request Header Fields Too Large/],
  ];
  for (const [sent, refusal] of cases) {
    const { socket, answer } = sent();
    expect(await answer).toMatch(refusal);
    socket.destroy();
  }
});

test('twenty large bodies at once are kept up to 512 MiB, and the room is free again afterwards', async ({
  app,
  listen,
}) => {
  const silentEngine = await listen(createServer((socket) => socket.resume()));
  await app.api('POST', '/v1/config/backends', {
    id: 'slow',
    kind: 'generic',
    url: `http://127.0.0.1:${silentEngine}`,
  });
  const body = filled('{"model":"slow/m","image":"', 'x', '"}');
  const running = async () => (await app.api('GET', '/v1/usage/running')).data;
  const refusals = [];
  const clients = Array.from({ length: 20 }, () => post(app, body));
  for (const { answer } of clients) answer.then((text) => refusals.push(text));

  await expect.poll(async () => (await running()).filter(({ backend }) => backend).length, { timeout: 60_000 }).toBe(8);
  await expect.poll(() => refusals.length).toBe(12);
  for (const refusal of refusals) expect(refusal).toMatch(/503 .*retry-after: 1.*512 MiB/s);
  expect(await app.chat('box/m')).toBe(200);

  for (const { socket } of clients) socket.destroy();
  await expect.poll(running).toEqual([]);
  expect((await app.post('/v1/chat/completions', { model: 'box/m', image: 'x'.repeat(60 * MIB) })).status).toBe(200);
});

test('a crowd of connections is told so, and those that stall are closed after 30 s', async ({ app }) => {
  const stalled = [send(app), send(app, HEAD), send(app, `${HEAD}Content-Length: 100\r\n\r\n{"model"`)];
  const closed = Promise.all(stalled.map(({ socket }) => once(socket, 'close')));
  const crowd = [];
  while (crowd.length < MAX_CONNECTIONS) {
    const batch = Array.from({ length: 512 }, () => send(app).socket);
    await Promise.all(batch.map((socket) => once(socket, 'connect')));
    crowd.push(...batch);
  }
  expect(await post(app, '{}').answer).toMatch(/503 .*More than 8192 connections/s);
  for (const socket of crowd) socket.destroy();

  await closed;
  expect(await stalled[1].answer).toMatch(/408 Request Timeout/);
  expect(await stalled[2].answer).toMatch(/408 .*No more of the request body arrived for 30 s/s);
  expect((await app.api('GET', '/v1/usage/requests')).data).toMatchObject([
    { status: 408, error_type: 'body_timeout' },
  ]);
});

test('a backend that floods is cut off', async ({ app, startEngine }) => {
  const engine = await startEngine();
  await app.api('POST', '/v1/config/backends', { id: 'flood', kind: 'generic', url: engine.url });
  const floods = [
    [true, 'x', /single frame of more than 64 MiB/],
    [false, 'data: {"choices":[{"delta":{"content":"x"}}]}\n\n', /answer of more than/],
  ];
  for (const [stream, filling, cause] of floods) {
    engine.next({ steps: Array(400).fill(filling.repeat(MIB / filling.length)) });
    expect(await (await app.post('/v1/chat/completions', { model: 'flood/m', stream })).text()).toMatch(cause);
  }
});
