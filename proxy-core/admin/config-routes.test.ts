import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { startEngine, startTestProxy, tempFolder } from '../testing/test-proxy';

const BACKENDS = '/v1/config/backends';
const KEY = 'sk-marked-secret-9f3a';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const chat = (proxy, model, init) => proxy.post('/v1/chat/completions', { model, messages: [] }, init);
const refusal = ({ status, body }) => [status, body.error?.field];

async function startWithBackend(fields = {}, engineOptions = {}) {
  const engine = await startEngine(engineOptions);
  const dataDir = tempFolder();
  const proxy = await startTestProxy({ dataDir });
  const created = await proxy.api('POST', BACKENDS, { id: 'gpu', kind: 'vllm', url: engine.url, ...fields });
  expect(created.status).toBe(201);
  return { engine, proxy, dataDir, backend: created.body };
}

describe('backends', () => {
  test('a new one routes at once, survives a restart, and shows only hints of its key', async () => {
    const { proxy, backend, dataDir } = await startWithBackend({ key: ` Bearer ${KEY}\n` }, { key: KEY });
    expect(backend).toMatchObject({
      key_set: true,
      last4: '9f3a',
      sha256_6: sha256(KEY).slice(0, 6),
      source: 'stored',
    });
    expect((await chat(proxy, 'm')).status).toBe(200);
    await proxy.close();

    const again = await startTestProxy({ dataDir });
    expect((await chat(again, 'gpu/m')).status).toBe(200);
    for (const path of ['', '/backends', '/backends/gpu', '/audit']) {
      expect(JSON.stringify((await again.api('GET', `/v1/config${path}`)).body)).toContain('gpu');
      expect(JSON.stringify((await again.api('GET', `/v1/config${path}`)).body)).not.toContain('marked-secret');
    }
  });

  test('a PATCH leaves absent fields and a blank key alone', async () => {
    const fields = { label: 'GPU', models_mode: 'list', models: ['x'], max_inflight: 2, harness: 'shadow' };
    const { proxy } = await startWithBackend({ ...fields, key: KEY });
    const { body } = await proxy.api('PATCH', `${BACKENDS}/gpu`, { enabled: false, key: '' });
    expect(body).toMatchObject({ ...fields, enabled: false, key_set: true });
    expect((await proxy.api('PATCH', `${BACKENDS}/gpu`, { key: null })).body.key_set).toBe(false);
  });

  test('a refusal names its field and changes nothing', async () => {
    const { proxy, engine, backend } = await startWithBackend();
    for (const [changes, field] of [
      [{ id: 'other' }, 'id'],
      [{ kind: 'vlm' }, 'kind'],
      [{ url: 'ftp://gpu' }, 'url'],
      [{ key: '<your key>' }, 'key'],
      [{ max_inflight: 0 }, 'max_inflight'],
      [{ fallback: ['absent'] }, 'fallback'],
      [{ budget: { usd: -1, period: 'day' } }, 'budget.usd'],
      [{ lable: 'typo' }, 'lable'],
    ]) {
      expect(refusal(await proxy.api('PATCH', `${BACKENDS}/gpu`, { label: 'New', ...changes }))).toEqual([422, field]);
    }
    for (const id of ['gpu', 'engine']) {
      expect(refusal(await proxy.api('POST', BACKENDS, { id, kind: 'vllm', url: engine.url }))).toEqual([422, 'id']);
    }
    expect((await proxy.api('PATCH', `${BACKENDS}/absent`, {})).status).toBe(404);
    expect((await fetch(proxy.url + BACKENDS, { method: 'POST', body: '{"key": "sk' })).status).toBe(400);
    expect((await proxy.api('GET', BACKENDS)).body.data).toMatchObject([{ label: '', version: backend.version }]);
  });

  test('a stored key goes to no other origin unless it is typed again', async () => {
    const { proxy, engine } = await startWithBackend({ key: KEY }, { key: KEY });
    const other = await startEngine({ key: KEY });
    const trial = (url, key) => proxy.api('POST', '/v1/config/test', { id: 'gpu', kind: 'vllm', url, key });

    expect((await trial(`127.0.0.1:${engine.port}`)).body).toMatchObject({ ok: true, models: [{ id: 'm' }] });
    expect(refusal(await trial(other.url))).toEqual([422, 'key']);
    expect((await trial(other.url, null)).body).toMatchObject({ ok: false, problem: 'wrong_key' });
    expect(refusal(await proxy.api('PATCH', `${BACKENDS}/gpu`, { url: other.url }))).toEqual([422, 'key']);

    await proxy.api('PATCH', `${BACKENDS}/gpu`, { url: other.url, key: KEY });
    expect((await proxy.api('POST', `${BACKENDS}/gpu/test`)).body.ok).toBe(true);
  });

  test('deleting one takes its models, its rules and the fallbacks to it along', async () => {
    const { proxy, engine } = await startWithBackend({ key: KEY });
    await proxy.api('POST', BACKENDS, { id: 'gpu2', kind: 'vllm', url: engine.url, fallback: ['gpu', 'gpu2/big'] });
    await proxy.api('PUT', `${BACKENDS}/gpu2/models/m`, { fallback: ['gpu/m'] });
    await proxy.api('PUT', `${BACKENDS}/gpu/models/m`, { public_id: 'fast' });
    const rules = ['gpu', 'gpu2'].map((backend) => ({ pattern: `${backend}-*`, backend }));
    await proxy.api('PUT', '/v1/config/rules', { rules });

    expect((await proxy.api('DELETE', `${BACKENDS}/gpu`)).status).toBe(204);
    expect((await proxy.api('GET', '/v1/config')).body).toMatchObject({
      backends: [{ id: 'gpu2', fallback: ['gpu2/big'], model_rows: [{ fallback: [] }] }],
      rules: [{ backend: 'gpu2' }],
    });
    const reborn = await proxy.api('POST', BACKENDS, { id: 'gpu', kind: 'vllm', url: engine.url });
    expect(reborn.body).toMatchObject({ key_set: false, model_rows: [{ public_id: null }] });
  });
});

test('a model keeps the settings that a PUT leaves out, and its public id is its own', async () => {
  const ids = ['Qwen/Qwen3-4B:q4', '100%/__proto__'];
  const { proxy, engine } = await startWithBackend({}, { models: ids });
  const [first, second] = ids.map((id) => `${BACKENDS}/gpu/models/${encodeURIComponent(id)}`);
  await proxy.api('PUT', first, { price: { input: 1, output: 2 } });
  const { body } = await proxy.api('PUT', `${BACKENDS}/gpu/models/${ids[0]}`, { public_id: 'fast' });
  expect(body.model_rows.find(({ id }) => id === ids[0])).toMatchObject({ listed_as: 'fast', price: { output: 2 } });
  await chat(proxy, 'fast');
  expect(engine.requests[0].body.model).toBe(ids[0]);

  expect(refusal(await proxy.api('PUT', second, { public_id: 'fast' }))).toEqual([422, 'public_id']);
  expect((await proxy.api('DELETE', first)).status).toBe(204);
  await proxy.api('PUT', second, { public_id: 'fast' });
  await chat(proxy, 'fast');
  expect(engine.requests[1].body.model).toBe(ids[1]);
});

test('of two editors of one thing the second gets 409, and edits of different things do not clash', async () => {
  const { proxy } = await startWithBackend();
  const user = (await proxy.api('POST', '/v1/config/users', { label: 'ci' })).body;
  const { backends, rules_version, settings } = (await proxy.api('GET', '/v1/config')).body;
  for (const [method, path, body, base_version] of [
    ['PUT', `${BACKENDS}/gpu/models/m`, { enabled: false }, backends[0].version],
    ['PUT', '/v1/config/rules', { rules: [{ pattern: '*', backend: 'gpu' }] }, rules_version],
    ['PATCH', `/v1/config/users/${user.id}`, { enabled: false }, user.version],
    ['PATCH', '/v1/config/settings', { retention_days: 7 }, settings.version],
  ]) {
    expect((await proxy.api(method, path, { ...body, base_version })).status).toBe(200);
    expect((await proxy.api(method, path, { ...body, base_version })).status).toBe(409);
  }
  expect((await proxy.api('DELETE', `${BACKENDS}/gpu?base_version=${backends[0].version}`)).status).toBe(409);

  const { version } = (await proxy.api('GET', `${BACKENDS}/gpu`)).body;
  const saves = ['sk-first', 'sk-second'].map((key) =>
    proxy.api('PATCH', `${BACKENDS}/gpu`, { key, base_version: version }),
  );
  expect((await Promise.all(saves)).map(({ status }) => status).sort()).toEqual([200, 409]);
});

test('the root says what the conductor does by default, which is less on a cloud', async () => {
  const { body } = await (await startTestProxy()).api('GET', '/v1/config');
  expect(body.harness_defaults).toMatchObject({
    local: { packages: 'on', tools: 'on' },
    cloud: { packages: 'off', tools: 'shadow' },
  });
});

test('a rule must name a backend', async () => {
  const { proxy } = await startWithBackend();
  const rules = ['gpu', 'absent'].map((backend) => ({ pattern: '*', backend }));
  expect(refusal(await proxy.api('PUT', '/v1/config/rules', { rules }))).toEqual([422, 'rules.1.backend']);
});

test("a user's key is shown once, and works until it is disabled or deleted", async () => {
  const { proxy } = await startWithBackend();
  const { key, ...user } = (await proxy.api('POST', '/v1/config/users', { label: 'laptop', models: ['m'] })).body;
  expect(key).toMatch(/^tdm-[0-9a-f]{48}$/);
  expect(user).toMatchObject({ last4: key.slice(-4), client_id: `k:${sha256(key).slice(0, 12)}` });
  expect((await proxy.api('GET', '/v1/config/users')).body.data).toEqual([user]);

  const path = `/v1/config/users/${user.id}`;
  const status = async () => (await chat(proxy, 'm', { headers: { authorization: `Bearer ${key}` } })).status;
  expect((await proxy.api('PATCH', path, { enabled: false })).body.models).toEqual(['m']);
  expect(await status()).toBe(401);
  await proxy.api('PATCH', path, { enabled: true });
  expect(await status()).toBe(200);
  expect(refusal(await proxy.api('PATCH', path, { key_sha256: 'chosen' }))).toEqual([422, 'key_sha256']);
  await proxy.api('DELETE', path);
  expect(await status()).toBe(401);
});

test('the audit names who changed which fields, newest first and in pages', async () => {
  const { proxy } = await startWithBackend({ max_inflight: 2 });
  await proxy.api('PATCH', `${BACKENDS}/gpu`, { label: 'GPU', key: KEY, enabled: true });
  await proxy.api('PATCH', `${BACKENDS}/gpu`, { label: 'GPU' });
  await proxy.api('PUT', `${BACKENDS}/gpu/models/m`, { context_length: 4096 });

  const first = (await proxy.api('GET', '/v1/config/audit?limit=2')).body;
  expect(first.data).toMatchObject([
    { actor: 'local', action: 'model.update', subject: 'gpu/m', fields: ['context_length'] },
    { actor: 'local', action: 'backend.update', subject: 'gpu', fields: ['label', 'key'] },
  ]);
  expect((await proxy.api('GET', `/v1/config/audit?limit=2&cursor=${first.next}`)).body).toMatchObject({
    data: [{ action: 'backend.create', fields: ['id', 'kind', 'url', 'max_inflight'] }],
    next: null,
  });
});

test('a cap is lifted by each of the words that its variable takes', async () => {
  const { proxy, backend } = await startWithBackend();
  for (const none of ['none', '', ' Unlimited', 'off']) {
    await proxy.api('PATCH', `/v1/config/backends/${backend.id}`, { max_inflight: 2 });
    const { body } = await proxy.api('PATCH', `/v1/config/backends/${backend.id}`, { max_inflight: none });
    expect(body.max_inflight).toBeNull();
  }
});

test('the whole configuration follows an edit, a new model and a change of health', async () => {
  const { engine, proxy, backend } = await startWithBackend();
  const shown = async () => (await proxy.api('GET', '/v1/config')).body.backends[0];
  const probe = () => proxy.api('POST', `/v1/config/backends/${backend.id}/test`);
  await probe();
  expect(await shown()).toMatchObject({ label: '', health: { state: 'up' } });
  await proxy.api('PATCH', `/v1/config/backends/${backend.id}`, { label: 'Desk' });
  expect((await shown()).label).toBe('Desk');
  engine.models.push('fresh');
  await probe();
  expect((await shown()).model_rows.at(-1).id).toBe('fresh');
  await engine.close();
  await probe();
  expect((await shown()).health.state).toBe('down');
});
