import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KIND_INFOS } from '../backends/kinds';
import { startEngine, startTestProxy, tempFolder } from '../testing/test-proxy';
import { readStartup } from './startup';
import { openConfigStore } from './store';

const BACKEND = '/v1/config/backends/gpu';
const USER_KEY = 'tdm-from-the-environment';

async function startWithVariables() {
  const engine = await startEngine();
  const env = {
    TANDEM_BACKENDS: 'gpu',
    TANDEM_BACKEND_GPU_KIND: 'vllm',
    TANDEM_BACKEND_GPU_URL: engine.url,
    TANDEM_BACKEND_GPU_KEY: 'sk-from-the-environment',
    TANDEM_BACKEND_GPU_MAX_INFLIGHT: '4',
    TANDEM_ROUTE_1: 'qwen*=gpu',
    TANDEM_PRICE_1: 'gpu/m=1,0.5,2',
    TANDEM_API_KEYS: `ci:${USER_KEY}`,
    TANDEM_USAGE_RETENTION_DAYS: '30',
  };
  const dataDir = tempFolder();
  return { engine, env, dataDir, proxy: await startTestProxy({ env, dataDir }) };
}

/** The snapshot of one start, without a proxy that would call the backends. */
async function snapshotOf(dataDir, env) {
  const store = await openConfigStore({ startup: readStartup({ dataDir }, env), kinds: KIND_INFOS, keychain: null });
  store.close();
  return store.snapshot;
}

test('a save that changes what a variable sets gets 422 with its name', async () => {
  const { proxy } = await startWithVariables();
  const before = (await proxy.api('GET', '/v1/config')).body;
  const [rule] = before.rules;
  for (const [method, path, body, variable] of [
    ['PATCH', BACKEND, { label: 'Also lost', max_inflight: 8 }, 'BACKEND_GPU_MAX_INFLIGHT'],
    ['PATCH', BACKEND, { url: 'http://127.0.0.1:9/v1' }, 'BACKEND_GPU_URL'],
    ['PATCH', BACKEND, { key: null }, 'BACKEND_GPU_KEY'],
    ['DELETE', BACKEND, undefined, 'BACKENDS'],
    ['PUT', `${BACKEND}/models/m`, { price: null }, 'PRICE_1'],
    ['DELETE', `${BACKEND}/models/m`, undefined, 'PRICE_1'],
    ['PUT', '/v1/config/rules', { rules: [] }, 'ROUTE_1'],
    ['PUT', '/v1/config/rules', { rules: [{ pattern: '*', backend: 'gpu' }, rule] }, 'ROUTE_1'],
    ['PATCH', `/v1/config/users/${before.users[0].id}`, { enabled: false }, 'API_KEYS'],
    ['PATCH', '/v1/config/settings', { retention_days: 31 }, 'USAGE_RETENTION_DAYS'],
  ]) {
    const answer = await proxy.api(method, path, body);
    expect([answer.status, answer.body.error.variable]).toEqual([422, `TANDEM_${variable}`]);
    expect(answer.body.error.message).toContain(`TANDEM_${variable}`);
  }
  expect((await proxy.api('GET', BACKEND)).body).toMatchObject({
    label: '',
    version: before.backends[0].version,
    source: 'environment',
    locks: { max_inflight: 'TANDEM_BACKEND_GPU_MAX_INFLIGHT' },
    model_rows: [{ id: 'm', locks: { price: 'TANDEM_PRICE_1' } }],
  });
});

test('a form may send locked values back unchanged beside its edit', async () => {
  const { proxy, engine } = await startWithVariables();
  const backend = await proxy.api('PATCH', BACKEND, { url: `${engine.url}/`, key: '', max_inflight: 4, label: 'GPU' });
  expect(backend.body.label).toBe('GPU');
  const { data } = (await proxy.api('GET', '/v1/config/rules')).body;
  const saved = await proxy.api('PUT', '/v1/config/rules', { rules: [...data, { pattern: '*', backend: 'gpu' }] });
  expect(saved.body.data.map((rule) => rule.variable)).toEqual(['TANDEM_ROUTE_1', null]);
});

test('when the variables go, values stay and unlock; keys and settings go with them', async () => {
  const { proxy, engine, dataDir } = await startWithVariables();
  await proxy.post('/v1/chat/completions', { model: 'gpu/m', messages: [] });
  expect(engine.requests[0].headers.authorization).toBe('Bearer sk-from-the-environment');
  await proxy.api('PATCH', '/v1/config/settings', { retention_days: 30, host: '127.0.0.1' });
  await proxy.close();
  for (const name of readdirSync(dataDir).filter((file) => file.includes('.db'))) {
    expect(readFileSync(join(dataDir, name), 'latin1')).not.toContain('from-the-environment');
  }

  const bare = await startTestProxy({ dataDir });
  const { backends, rules, users, settings } = (await bare.api('GET', '/v1/config')).body;
  expect(backends).toMatchObject([{ max_inflight: 4, key_set: false, model_rows: [{ price: { output: 2 } }] }]);
  expect(rules).toMatchObject([{ pattern: 'qwen*', variable: null }]);
  expect([backends[0].locks, users, settings.retention_days]).toEqual([{}, [], 400]);
  expect((await bare.api('PATCH', BACKEND, { max_inflight: 8 })).status).toBe(200);
});

test('a restart with the same variables keeps edits and writes no audit row', async () => {
  const { proxy, env, dataDir } = await startWithVariables();
  await proxy.api('PATCH', BACKEND, { label: 'GPU' });
  const audit = (await proxy.api('GET', '/v1/config/audit')).body;
  await proxy.close();
  const again = await startTestProxy({ env, dataDir });
  expect((await again.api('GET', '/v1/config/audit')).body).toEqual(audit);
  expect((await again.api('GET', BACKEND)).body.label).toBe('GPU');
});

test("neither an edit nor a variable moves the other's key to a new origin", async () => {
  const [home, away] = [await startEngine(), await startEngine()];
  const dataDir = tempFolder();
  const first = await startTestProxy({
    dataDir,
    backends: [{ id: 'gpu', kind: 'vllm', url: home.url, key: 'sk-stored' }],
  });
  await first.close();

  const moved = await snapshotOf(dataDir, { TANDEM_BACKENDS: 'gpu', TANDEM_BACKEND_GPU_URL: away.url });
  expect(moved.backends[0]).toMatchObject({ key: null, key_locked: false });
  const back = await snapshotOf(dataDir, { TANDEM_BACKENDS: 'gpu', TANDEM_BACKEND_GPU_URL: home.url });
  expect(back.backends[0].key).toBe('sk-stored');

  const proxy = await startTestProxy({
    dataDir,
    env: { TANDEM_BACKENDS: 'gpu', TANDEM_BACKEND_GPU_KEY: 'sk-variable' },
  });
  const { status, body } = await proxy.api('PATCH', BACKEND, { url: away.url });
  expect([status, body.error.variable]).toEqual([422, 'TANDEM_BACKEND_GPU_KEY']);
});

test("naming a cloud kind replaces the other kind's URL", async () => {
  const dataDir = tempFolder();
  await snapshotOf(dataDir, { TANDEM_BACKENDS: 'a', TANDEM_BACKEND_A_KIND: 'vllm', TANDEM_BACKEND_A_URL: 'gpu:8000' });
  const { backends } = await snapshotOf(dataDir, { TANDEM_BACKENDS: 'a', TANDEM_BACKEND_A_KIND: 'DeepSeek' });
  expect(backends[0].url).toBe('https://api.deepseek.com/v1');
});

test('a renumbered rule is there once', async () => {
  const dataDir = tempFolder();
  const backend = { TANDEM_BACKENDS: 'a', TANDEM_BACKEND_A_KIND: 'vllm', TANDEM_BACKEND_A_URL: 'gpu:8000' };
  await snapshotOf(dataDir, { ...backend, TANDEM_ROUTE_5: 'x*=a' });
  const { rules } = await snapshotOf(dataDir, { ...backend, TANDEM_ROUTE_1: 'y*=a', TANDEM_ROUTE_2: 'x*=a' });
  expect(rules.map((rule) => rule.pattern)).toEqual(['y*', 'x*']);
});

test.each([
  ['BACKEND_A_KIND', '', 'needs a kind'],
  ['BACKEND_A_KIND', 'vlm', 'Did you mean vllm?'],
  ['BACKEND_A_URL', '', "Give the server's URL"],
  ['BACKEND_A_URL', 'http://me:pw@gpu', 'user name or password'],
  ['BACKEND_A_FALLBACK', 'b/m', 'There is no backend "b"'],
  ['ROUTE_1', 'x*=b', 'There is no backend "b"'],
  ['PRICE_1', 'b/m=1,1,1', 'There is no backend "b"'],
])('TANDEM_%s=%s stops the start and stores nothing', async (name, value, reason) => {
  const dataDir = tempFolder();
  const env = { TANDEM_BACKENDS: 'a', TANDEM_BACKEND_A_KIND: 'vllm', TANDEM_BACKEND_A_URL: 'gpu:8000' };
  const { message } = await snapshotOf(dataDir, { ...env, [`TANDEM_${name}`]: value }).catch((error) => error);
  expect(message).toMatch(new RegExp(`^TANDEM_${name}: `));
  expect(message).toContain(reason);
  expect((await snapshotOf(dataDir, {})).backends).toEqual([]);
});

test('a damaged database is named and left as it is', async () => {
  const dataDir = tempFolder();
  const path = join(dataDir, 'config.db');
  await snapshotOf(dataDir, {});
  const damaged = readFileSync(path).fill(0xff, 100);
  writeFileSync(path, damaged);
  await expect(snapshotOf(dataDir, {})).rejects.toThrow(`Cannot open ${path}: database disk image is malformed`);
  expect(readFileSync(path).equals(damaged)).toBe(true);
});
