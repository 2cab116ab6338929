import { expect, test, vi } from 'vitest';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../testing/one-backend';
import { startEngine, startTestProxy } from '../testing/test-proxy';

/** The values of one field of a protobuf message. */
function field(message, number) {
  let at = 0;
  const varint = () => (message[at] < 128 ? message[at++] : (message[at++] & 127) + 128 * varint());
  const bytes = (length) => {
    at += length;
    return message.subarray(at - length, at);
  };
  const values = [];
  while (at < message.length) {
    const tag = varint();
    const value = { 0: varint, 1: () => bytes(8), 2: () => bytes(varint()), 5: () => bytes(4) }[tag & 7]();
    if (tag >> 3 === number) values.push(value);
  }
  return values;
}

function readValue(value) {
  const [[text], [flag], [whole], [double], [list]] = [1, 2, 3, 4, 5].map((number) => field(value, number));
  if (list) return field(list, 1).map(readValue);
  return text?.toString() ?? whole ?? double?.readDoubleLE() ?? Boolean(flag);
}

function spansIn(request) {
  const spans = field(request, 1).flatMap((resource) => field(resource, 2).flatMap((scope) => field(scope, 2)));
  return spans.map((span) => {
    const [trace, id, parent] = [1, 2, 4].map((number) => field(span, number)[0]?.toString('hex'));
    const attributes = field(span, 9).map((pair) => [field(pair, 1).toString(), readValue(field(pair, 2)[0])]);
    const failed = field(field(span, 15)[0] ?? [], 3)[0] === 2;
    return { trace, id, parent, failed, name: field(span, 5).toString(), ...Object.fromEntries(attributes) };
  });
}

test("each request is a span in its caller's trace, with a GenAI span per attempt and no text", async () => {
  const [collector, engine] = await Promise.all([startEngine(), startEngine()]);
  collector.script = { steps: [] };
  const env = {
    TANDEM_OTLP_ENDPOINT: new URL(collector.url).origin,
    TANDEM_OTLP_HEADERS: 'authorization=Basic%20eA==',
  };
  const backends = [{ id: 'b', kind: 'vllm', url: engine.url, key: 'sk-marked-key' }];
  const proxy = await startTestProxy({ backends, env });
  await proxy.api('PUT', '/v1/config/backends/b/models/m', { price: { input: 1, output: 10 } });
  engine.next({
    status: 503,
    headers: { 'retry-after': '0' },
    json: { error: { message: 'Busy with: marked words' } },
  });
  const [trace, parent] = ['ab'.repeat(16), 'cd'.repeat(8)];
  const body = { ...ASK_STREAM, max_tokens: 50, messages: [{ role: 'user', content: 'marked words' }] };
  await (await proxy.post(CHAT, body, { headers: { traceparent: `00-${trace}-${parent}-01` } })).text();
  const [row] = await proxy.rows();
  await proxy.close();

  expect(collector.requests[0]).toMatchObject({ path: '/v1/traces', headers: { authorization: 'Basic eA==' } });
  const sent = Buffer.concat(collector.requests.map(({ bytes }) => bytes));
  const [failed, answered, request] = spansIn(sent);
  expect(request).toMatchObject({
    name: `POST ${CHAT}`,
    trace,
    parent,
    failed: false,
    'tandem.request_id': row.request_id,
  });
  expect(failed).toMatchObject({ name: 'chat m', parent: request.id, failed: true, 'error.type': expect.any(String) });
  expect(failed).not.toHaveProperty(['gen_ai.usage.input_tokens']);
  expect(answered).toMatchObject({
    trace,
    parent: request.id,
    failed: false,
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'vllm',
    'gen_ai.request.model': 'm',
    'gen_ai.request.max_tokens': 50,
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.usage.input_tokens': 10,
    'gen_ai.usage.output_tokens': 2,
    'server.port': engine.port,
    'tandem.cost_usd': 0.00003,
  });
  expect(sent.toString('latin1')).not.toMatch(/marked|Hello/);
});

test('a collector that refuses is reported, and requests go on', async () => {
  const collector = await startEngine({ key: 'wanted' });
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { proxy } = await oneBackend({}, { env: { TANDEM_OTLP_ENDPOINT: `${collector.url}/traces` } });
  expect((await proxy.post(CHAT, ASK)).status).toBe(200);
  await proxy.close();
  expect(collector.requests).toMatchObject([{ path: '/v1/traces' }]);
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Traces could not be sent'));
  warn.mockRestore();
});

test('traces leave through the proxy of the environment, and a busy collector is asked again', async () => {
  const gateway = await startEngine();
  gateway.next({ status: 503, json: {} }, { steps: [] });
  const env = { HTTP_PROXY: new URL(gateway.url).origin, TANDEM_OTLP_ENDPOINT: 'http://collector.invalid:4318' };
  const { proxy } = await oneBackend({}, { env });
  await (await proxy.post(CHAT, ASK)).text();
  await proxy.close();
  const sent = gateway.requests.map(({ path, bytes }) => [path, spansIn(bytes).length]);
  expect(sent).toEqual(Array(2).fill(['http://collector.invalid:4318/v1/traces', 2]));
});
