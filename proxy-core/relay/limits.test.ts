import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JsonBody } from '../protocols/json-body';
import { HANG } from '../testing/fake-engine';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../testing/one-backend';
import { rawRequest } from '../testing/raw-http';
import { AnswerReader } from './answer-reader';
import { readClientRequest } from './client-request';

const head = (length) => `POST ${CHAT} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${length}\r\n\r\n`;

function rawClient({ url }, text) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => socket.destroy());
  socket.write(text);
  return socket;
}

test('an upload that is cancelled half-way ends with an answer and a row', async () => {
  const { proxy, lastRow } = await oneBackend();
  const socket = rawClient(proxy, `${head(100)}{"model"`);
  const [{ request_id }] = await vi.waitUntil(async () => {
    const { data } = (await proxy.api('GET', '/v1/usage/running')).body;
    return data.length > 0 && data;
  }, 10_000);
  await proxy.api('DELETE', `/v1/usage/running/${request_id}`);
  expect(String(await once(socket, 'data'))).toContain('cancelled');
  expect(await lastRow()).toMatchObject({ request_id, error_type: 'cancelled' });
});

test('pipelined requests are answered in turn, and none outlives its client', async () => {
  const { proxy, engine } = await oneBackend();
  const body = JSON.stringify(ASK_STREAM);
  engine.next(engine.script, engine.script);
  engine.script = { steps: [HANG] };
  const socket = rawClient(proxy, (head(body.length) + body).repeat(5));
  await expect.poll(() => engine.requests.length).toBe(3);
  socket.destroy();
  await expect.poll(() => proxy.core.status().running).toBe(0);
  expect((await proxy.rows()).map(({ error_type }) => error_type)).toEqual(['client_left', null, null]);
});

test('frames before the first output are passed on once they are many, even in a pool', async () => {
  const { proxy, engine } = await oneBackend();
  await proxy.api('PUT', '/v1/config/backends/b/models/m', { pool: 'shared' });
  engine.next({ steps: [':\n\n'.repeat(10_000), HANG] });
  const response = await proxy.post(CHAT, { ...ASK_STREAM, model: 'shared' });
  expect(response.status).toBe(200);
  await response.body.cancel();
});

test.each([
  ['a frame without an end', 'text/event-stream', true, 'x', /single frame of more than 64 MiB/],
  ['a whole answer', 'application/json', false, ' ', /answer of more than 256 MiB/],
  [
    'a stream that nobody asked for',
    'text/event-stream',
    false,
    `${':'.repeat(4000)}\n\n`,
    /answer of more than 256 MiB/,
  ],
])('%s is refused at its limit', (_, type, asked, filling, cause) => {
  const reader = new AnswerReader(200, { 'content-type': type }, 'chat', asked);
  const chunk = Buffer.alloc(1024 * 1024, filling);
  expect(() => {
    for (let mebibytes = 0; mebibytes < 260; mebibytes++) reader.push(chunk, () => {});
  }).toThrow(cause);
});

test('the admin API has the same limit on nesting, and a lower one on size', async () => {
  const { proxy } = await oneBackend();
  const refusal = async (body) => (await (await proxy.post('/v1/config/users', body)).json()).error.message;
  expect(await refusal(`{"label":${'['.repeat(600)}`)).toMatch(/nested more than 512/);
  expect(await refusal({ label: 'x'.repeat(4 * 1024 * 1024) })).toMatch(/larger than 4096 KiB/);
  const chunked = { method: 'POST', headers: { 'transfer-encoding': 'chunked' } };
  expect((await rawRequest(`${proxy.url}/v1/config/users`, chunked, '\ufeff{"label":"ci"}')).status).toBe(201);
});

test('whichever spelling or repeat a parser prefers, it reads the model and the stream flag that we did', () => {
  const keys = { model: ['model', 'Model', 'mod\\u0065l'], stream: ['stream', 'STREAM', 'str\\u0065am', 'ſtream'] };
  const member = fc.oneof(
    fc.tuple(fc.constantFrom(...keys.model), fc.constantFrom('"a"', '"b"')),
    fc.tuple(fc.constantFrom(...keys.stream), fc.constantFrom('true', 'false', 'null', '1', '"true"')),
  );
  let accepted = 0;
  const agrees = fc.property(fc.array(member, { maxLength: 4 }), (members) => {
    const sent = Buffer.from(`{${members.map(([key, value]) => `"${key}":${value}`)}}`);
    try {
      const { body, stream } = readClientRequest('chat', JsonBody.parse(sent));
      for (const [, key, value] of String(body.splice({ model: '"m"' })).matchAll(/"([^"]+)":([^,}]+)/g)) {
        expect(JSON.parse(value) ?? false).toBe(keys.model.includes(key) ? 'm' : stream);
      }
      accepted += 1;
    } catch (error) {
      if (error.failure?.status !== 400) throw error;
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 600 });
  expect(accepted).toBeGreaterThan(50);
});

test.each([
  '"stream_options":{"include_usage":true,"Include_Usage":false}',
  '"Stream_Options":{}',
  '"max_tokens":1,"max_to\u212Aens":9999',
])('%s would let a backend read what we did not', (members) => {
  expect(() => readClientRequest('chat', JsonBody.parse(Buffer.from(`{"model":"m",${members}}`)))).toThrow('only once');
});

test('a key with an allow-list cannot name other models for the service to fall back on', async () => {
  const { proxy, engine } = await oneBackend({ kind: 'openrouter' });
  const statusFor = async (models) => {
    const { key } = (await proxy.api('POST', '/v1/config/users', { label: 'ci', models })).body;
    return (await proxy.post(CHAT, { ...ASK, models: ['dear'] }, { headers: { 'x-api-key': key } })).status;
  };
  expect([await statusFor(['m']), await statusFor(null), engine.requests.length]).toEqual([403, 200, 1]);
});

test('callers who are turned away share one client id', async () => {
  const { proxy, lastRow } = await oneBackend();
  await proxy.post(CHAT, ASK, { headers: { 'x-api-key': 'tdm-made-up-0123456789' } });
  expect(await lastRow()).toMatchObject({ status: 401, client_id: 'anon' });
});

test("a backend's header that is not ASCII does not cost the answer", async () => {
  const { proxy, engine } = await oneBackend();
  engine.next({ headers: { 'x-request-id': Buffer.from('请求').toString('latin1') }, json: { choices: [] } });
  expect((await proxy.post(CHAT, ASK)).status).toBe(200);
});
