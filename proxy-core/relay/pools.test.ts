import { expect, onTestFinished, test, vi } from 'vitest';
import { delta } from '../testing/chat-frames';
import { HANG, RESET } from '../testing/fake-engine';
import { CHAT } from '../testing/one-backend';
import { startEngine, startTestProxy } from '../testing/test-proxy';

async function pooled(ids = ['a', 'b']) {
  const engines = Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await startEngine()])));
  const proxy = await startTestProxy({ backends: ids.map((id) => ({ id, kind: 'vllm', url: engines[id].url })) });
  for (const id of ids) await proxy.api('PUT', `/v1/config/backends/${id}/models/m`, { pool: 'm' });
  const ask = (opening, later = [], init = {}) => {
    const messages = [{ role: 'user', content: opening }, ...later];
    return proxy.post(CHAT, { model: 'm', stream: true, messages }, init);
  };
  const memberFor = async (...args) => {
    const response = await ask(...args);
    await response.text();
    return response.ok ? response.headers.get('x-tandem-backend') : response.status;
  };
  return { engines, proxy, ask, memberFor };
}

test('a pool is listed once, beside its members, and recorded as its own step', async () => {
  const { proxy, memberFor } = await pooled();
  await proxy.api('PUT', '/v1/config/rules', { rules: [{ pattern: '*', backend: 'b' }] });
  expect((await proxy.api('GET', '/v1/models')).body.data.map(({ id }) => id)).toEqual(['m', 'a/m', 'b/m']);
  expect(await memberFor('one')).toBe('a');
  expect((await proxy.rows())[0]).toMatchObject({
    route: 'pool',
    public_model: 'm',
    backend: 'a',
    fallback_from: null,
  });
  expect((await proxy.api('GET', '/v1/config/route?model=m')).body).toMatchObject({
    step: 'pool',
    targets: [{ backend: 'a' }, { backend: 'b' }],
  });
});

test('new conversations go to the least busy member, and each then stays where it is', async () => {
  const { engines, ask, memberFor } = await pooled();
  engines.a.next({ steps: [delta({ content: 'busy' }), HANG] });
  const held = await ask('one');
  expect([await memberFor('two'), await memberFor('three')]).toEqual(['b', 'b']);
  const later = [
    { role: 'assistant', content: 'x' },
    { role: 'user', content: 'y' },
  ];
  expect(await memberFor([{ type: 'text', text: 'one', cache_control: {} }], later)).toBe('a');
  await held.body.cancel();
  await engines.a.requests[0].closed;

  const session = { headers: { 'x-session-id': 's' } };
  const home = await memberFor('four', [], session);
  expect([await memberFor('compacted', [], session), await memberFor('again', [], session)]).toEqual([home, home]);
});

test('a failing member is out until it recovers, however many fail before one answers', async () => {
  const { engines, memberFor } = await pooled(['a', 'b', 'c', 'd']);
  engines.a.next({ status: 500, json: {} });
  engines.b.next({ steps: [delta({ role: 'assistant' }), RESET] });
  engines.c.next({ status: 404, json: {} });
  expect([await memberFor('one'), await memberFor('two'), await memberFor('one')]).toEqual(['d', 'd', 'd']);

  const later = performance.now() + 11_000;
  const clock = vi.spyOn(performance, 'now').mockReturnValue(later);
  onTestFinished(() => clock.mockRestore());
  expect(await memberFor('three')).toBe('a');
});

test("a client's own mistake is not tried on the other members", async () => {
  const { engines, memberFor } = await pooled();
  engines.a.next({ status: 400, json: {} });
  expect([await memberFor('one'), engines.b.requests.length]).toEqual([400, 0]);
});

test('unticked members are passed over, and with none left the pool refuses', async () => {
  const { proxy, memberFor } = await pooled();
  await proxy.api('PATCH', '/v1/config/backends/a', { enabled: false });
  expect(await memberFor('one')).toBe('b');
  await proxy.api('PATCH', '/v1/config/backends/b', { enabled: false });
  expect(await memberFor('one')).toBe(503);
});

test('a variable makes a pool, and locks it', async () => {
  const { url } = await startEngine({ models: ['org/m'] });
  const env = {
    TANDEM_BACKENDS: 'a',
    TANDEM_BACKEND_A_KIND: 'vllm',
    TANDEM_BACKEND_A_URL: url,
    TANDEM_POOL_1: 'all = a/org/m, a/other',
  };
  const proxy = await startTestProxy({ env });
  expect((await proxy.post(CHAT, { model: 'all' })).status).toBe(200);
  const refused = await proxy.api('PUT', '/v1/config/backends/a/models/other', { pool: null });
  expect([refused.status, refused.body.error.variable]).toEqual([422, 'TANDEM_POOL_1']);
  await expect(startTestProxy({ env: { ...env, TANDEM_POOL_1: 'all=gone/m' } })).rejects.toThrow(
    /TANDEM_POOL_1: There is no backend "gone"/,
  );
});
