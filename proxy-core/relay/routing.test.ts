import { expect, test } from 'vitest';
import { matchesGlob } from '../contract/glob';
import { CHAT } from '../testing/one-backend';
import { startEngine, startTestProxy } from '../testing/test-proxy';

async function twoBackends() {
  const one = await startEngine({ models: [{ id: 'Qwen/q', max_model_len: 4096 }, 'shared'] });
  const two = await startEngine({ models: ['shared', 'one/tricky', 'solo'] });
  const backends = [
    { id: 'one', kind: 'vllm', url: one.url, label: 'First' },
    { id: 'two', kind: 'openrouter', url: two.url, key: 'backend-key' },
  ];
  const proxy = await startTestProxy({ backends });
  const goesTo = async (model, through = proxy) => {
    const response = await through.post(CHAT, { model });
    if (!response.ok) return (await response.json()).error.code;
    const backend = response.headers.get('x-tandem-backend');
    return `${backend}: ${{ one, two }[backend].requests.at(-1).body.model}`;
  };
  const listed = async () => (await proxy.api('GET', '/v1/models')).body.data.map(({ id }) => id);
  return { one, proxy, goesTo, listed };
}

test('a prefix beats a rule, which beats the list', async () => {
  const { proxy, goesTo } = await twoBackends();
  expect(await goesTo('Qwen/q')).toBe('one: Qwen/q');
  const rules = [
    { pattern: '*', backend: 'one', enabled: false },
    { pattern: 'Q*q', backend: 'two' },
    { pattern: 'Qwen*', backend: 'one' },
  ];
  await proxy.api('PUT', '/v1/config/rules', { rules });
  expect(await goesTo('Qwen/q')).toBe('two: Qwen/q');
  expect(await goesTo('Qwen/unlisted')).toBe('one: Qwen/unlisted');
  expect(await goesTo('one/Qwen/q')).toBe('one: Qwen/q');
  expect(await goesTo('two/un/listed')).toBe('two: un/listed');
  expect(await goesTo('solo')).toBe('two: solo');
  expect((await proxy.api('GET', '/v1/config/route?model=Qwen/q')).body).toMatchObject({
    step: 'rule',
    reason: expect.stringContaining('"Q*q"'),
    targets: [{ backend: 'two', model: 'Qwen/q' }],
  });
});

test('every listed id leads to the model that it was listed for', async () => {
  const { proxy, goesTo, listed } = await twoBackends();
  expect(await listed()).toEqual(['Qwen/q', 'one/shared', 'two/shared', 'two/one/tricky', 'solo']);
  for (const { id, tandem } of (await proxy.api('GET', '/v1/models')).body.data) {
    expect(await goesTo(id)).toBe(`${tandem.backend}: ${tandem.upstream_id}`);
  }
  const ambiguous = await proxy.post(CHAT, { model: 'shared' });
  expect([ambiguous.status, (await ambiguous.json()).error.message]).toEqual([
    404,
    expect.stringContaining('one/shared, two/shared'),
  ]);
  expect((await proxy.api('GET', '/v1/models/Qwen%2Fq')).body).toMatchObject({
    id: 'Qwen/q',
    owned_by: 'one',
    tandem: { kind: 'vllm', label: 'First', context_length: 4096, features: { mode: 'off', loops: 'off' } },
  });
});

test('a public id renames a model, and a switch takes it away', async () => {
  const { proxy, goesTo, listed } = await twoBackends();
  await proxy.api('PUT', '/v1/config/backends/one/models/shared', { public_id: 'fast' });
  await proxy.api('PUT', '/v1/config/backends/two/models/solo', { enabled: false });
  expect(await listed()).toEqual(['Qwen/q', 'fast', 'shared', 'two/one/tricky']);
  expect([await goesTo('fast'), await goesTo('one/fast'), await goesTo('shared')]).toEqual([
    'one: shared',
    'one: shared',
    'two: shared',
  ]);
  expect([await goesTo('solo'), await goesTo('two/solo')]).toEqual(['model_disabled', 'model_disabled']);
});

test('an unticked backend refuses without falling back, also after a restart', async () => {
  const { proxy, goesTo, listed } = await twoBackends();
  await proxy.api('PATCH', '/v1/config/backends/one', { enabled: false, fallback: ['two'] });
  expect(await goesTo('Qwen/q')).toBe('backend_disabled');
  expect(await listed()).not.toContain('Qwen/q');
  await proxy.close();
  expect(await goesTo('Qwen/q', await startTestProxy({ dataDir: proxy.dataDir }))).toBe('backend_disabled');
});

test('a model that an engine has just loaded is found without waiting for the next poll', async () => {
  const { one, goesTo } = await twoBackends();
  one.models.push('fresh');
  await expect.poll(() => goesTo('fresh'), { timeout: 10_000, interval: 300 }).toBe('one: fresh');
});

test('a fixed list replaces what the backend lists', async () => {
  const { proxy, listed } = await twoBackends();
  await proxy.api('PATCH', '/v1/config/backends/one', { models_mode: 'list', models: ['only'] });
  expect(await listed()).toEqual(['only', 'shared', 'two/one/tricky', 'solo']);
});

test.each([
  ['a*', 'a/b/c', true],
  ['*b*b', 'abcbb', true],
  ['gpt-?.1', 'gpt-4.1', true],
  ['gpt-4.1', 'gpt-4x1', false],
  ['a*b', 'abc', false],
  ['(a)+', '(a)+', true],
])('the glob %s against %s', (pattern, text, matches) => {
  expect(matchesGlob(pattern, text)).toBe(matches);
});
