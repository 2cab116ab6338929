import { describe, expect, onTestFinished, test } from 'vitest';
import { startEngine, startTestProxy } from '../testing/test-proxy';
import { couldNotConnect } from './network-failure';
import { probe } from './probe';
import { Upstream } from './upstream';

function tryBackend(fields) {
  const upstream = new Upstream({ proxies: {}, bypass: [], authorities: null });
  onTestFinished(() => upstream.close());
  return probe(upstream, { kind: 'generic', key: null, ...fields }, 5);
}

test("reads each service's name for the context length", async () => {
  const models = [
    { id: 'a', max_model_len: 1 },
    { id: 'b', context_length: 2 },
    { id: 'c', context_window: 3 },
    { id: 'd', max_input_tokens: 4 },
    { id: 'e', meta: { n_ctx: 5, n_ctx_train: 99 } },
    { id: 'f', meta: { n_ctx_train: 99 } },
  ];
  const result = await tryBackend({ url: (await startEngine({ models })).url });
  expect(result).toMatchObject({ ok: true, status: 200, latency_ms: expect.any(Number) });
  expect(result.models.map(({ context_length }) => context_length)).toEqual([1, 2, 3, 4, 5, null]);
});

test('reads a list to its last page, and one that is a bare array', async () => {
  const engine = await startEngine();
  engine.pages.set('/v1/models', ({ path }) => {
    const id = path.endsWith('?limit=1000&after_id=a%2F1') ? 'b' : 'a/1';
    return { json: { data: [{ id }], has_more: id !== 'b', last_id: id } };
  });
  const ids = async (kind) => (await tryBackend({ kind, url: engine.url })).models.map(({ id }) => id);
  expect(await ids('anthropic')).toEqual(['a/1', 'b']);
  engine.pages.set('/v1/models', { json: [{ id: 'c' }] });
  expect(await ids('generic')).toEqual(['c']);
});

test('a placeholder key is not taken out of the model ids', async () => {
  const { url } = await startEngine({ models: ['lmstudio-community/qwen'] });
  expect((await tryBackend({ url, key: 'lmstudio' })).models[0].id).toBe('lmstudio-community/qwen');
});

describe('tells apart', () => {
  test('a refused connection, a wrong path, a wrong key, a redirect and a wrong scheme', async () => {
    const engine = await startEngine({ key: 'right' });
    const problemOf = async (url, key = 'right') => (await tryBackend({ url, key })).problem;
    const root = engine.url.replace('/v1', '');
    engine.pages.set('/studio/models', { json: { error: 'Unexpected endpoint' } });
    engine.pages.set('/moved/models', { status: 308, headers: { location: engine.url }, json: {} });
    expect(await problemOf(engine.url, 'wrong')).toBe('wrong_key');
    expect([await problemOf(`${root}/api`), await problemOf(`${root}/studio`)]).toEqual(['wrong_path', 'wrong_path']);
    expect(await problemOf(`${root}/moved`)).toBe('redirect');
    expect((await tryBackend({ url: engine.url.replace('http', 'https') })).error).toMatch(/does not speak TLS/);
    await engine.close();
    expect(await problemOf(engine.url)).toBe('refused');
  });

  test('a wrong key where the model list is open to anyone', async () => {
    const engine = await startEngine();
    engine.pages.set('/v1/key', { status: 401, json: {} });
    expect((await tryBackend({ kind: 'openrouter', url: engine.url, key: 'wrong' })).problem).toBe('wrong_key');
  });

  test.each([
    'DEPTH_ZERO_SELF_SIGNED_CERT',
    'CERT_HAS_EXPIRED',
    'ERR_TLS_CERT_ALTNAME_INVALID',
    'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
  ])('a bad certificate (%s)', (code) =>
    expect(couldNotConnect('https://box', Object.assign(new Error('bad'), { code })).problem).toBe('certificate'),
  );
});

test('health follows the backend, and an unticked one is left alone', async () => {
  const engine = await startEngine();
  let polls = 0;
  engine.pages.set('/v1/models', () => ({ status: polls++ === 0 ? 200 : 503, json: { data: [{ id: 'm' }] } }));
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind: 'vllm', url: engine.url }] });
  const state = async () => (await proxy.api('GET', '/v1/config/backends/b')).body.health.state;
  await expect.poll(state).toBe('up');
  await proxy.api('POST', '/v1/config/backends/b/test', {});
  expect(await state()).toBe('down');
  const before = polls;
  await proxy.api('PATCH', '/v1/config/backends/b', { enabled: false });
  await proxy.post('/v1/chat/completions', { model: 'nope' });
  expect([await state(), polls]).toEqual(['off', before]);
});

test("the proxy's own address is no backend", async () => {
  const engine = await startEngine();
  await engine.close();
  const proxy = await startTestProxy({ flags: { port: engine.port } });
  const own = { kind: 'generic', url: `localhost:${engine.port}` };
  const error = expect.stringContaining("Tandem Dash's own address");
  expect((await proxy.api('POST', '/v1/config/test', own)).body).toMatchObject({ ok: false, error });
  expect((await proxy.api('POST', '/v1/config/backends', { id: 'me', ...own })).body.health).toMatchObject({
    state: 'down',
    error,
  });
});
