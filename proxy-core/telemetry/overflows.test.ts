import { expect, test } from 'vitest';
import { completion, usageOf } from '../testing/chat-frames';
import { ASK, CHAT, oneBackend } from '../testing/one-backend';
import { startEngine, startTestProxy } from '../testing/test-proxy';
import { expectCard } from '../testing/watched';

const LOADED = { name: 'q:latest', model: 'q:latest', size: 4000, size_vram: 3000, context_length: 4096 };

async function setUp(kind, models, path, page) {
  const engine = await startEngine({ models });
  engine.pages.set(path, { json: page });
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind, url: engine.url, host: 'off' }] });
  const contexts = async () =>
    (await proxy.api('GET', '/v1/models')).body.data.map(({ tandem }) => tandem.context_length);
  const ask = async (content, counted) => {
    engine.next({ json: completion({ content: 'Hi' }, 'stop', usageOf(counted, 1)) });
    await (await proxy.post(CHAT, { model: 'b/q', messages: [{ role: 'user', content }] })).text();
    return (await proxy.rows())[0].notes;
  };
  await expectCard(proxy, { health: { state: 'up' } });
  return { engine, proxy, contexts, ask };
}
const ollama = (models) => setUp('ollama', ['q:latest', 'idle:8b'], '/api/ps', { models });

test("Ollama's loaded context is the model's context, also once the model has been unloaded", async () => {
  const { engine, proxy, contexts } = await ollama([LOADED]);
  await expectCard(proxy, { loaded: [{ id: 'q:latest', context_length: 4096, size_bytes: 4000, vram_bytes: 3000 }] });
  expect(await contexts()).toEqual([4096, null]);

  engine.pages.set('/api/ps', { json: { models: [] } });
  await proxy.api('POST', '/v1/config/backends/b/test');
  await expectCard(proxy, { loaded: [] });
  expect(await contexts()).toEqual([4096, null]);
  expect((await proxy.api('GET', '/v1/connect/target?model=q:latest')).body).toMatchObject({ context_length: 4096 });
});

test("LM Studio's is that of the loaded instance, never the most that the model allows", async () => {
  const models = [
    { key: 'q', max_context_length: 262_144, loaded_instances: [{ id: 'q', config: { context_length: 8192 } }] },
    { key: 'idle', max_context_length: 131_072, loaded_instances: [] },
  ];
  const { proxy, contexts } = await setUp('lmstudio', ['q', 'idle'], '/api/v1/models', { models });
  await expectCard(proxy, { loaded: [{ id: 'q', context_length: 8192, max_context_length: 262_144 }] });
  expect(await contexts()).toEqual([8192, null]);
});

test.each([{ error: 'Unexpected endpoint' }, 'text'])(
  'a page of %j says nothing, and the backend is up',
  async (page) => {
    const { proxy, contexts } = await setUp('lmstudio', ['q'], '/api/v1/models', page);
    await expectCard(proxy, { loaded: null });
    expect(await contexts()).toEqual([null]);
  },
);

test('a prompt that was cut is noted on its row and on the card; one that fits is not', async () => {
  const { proxy, ask } = await ollama([LOADED]);
  const picture = { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(100_000)}` } };
  expect(await ask('word '.repeat(4000), 4030)).toEqual([]);
  expect(await ask([{ type: 'text', text: 'What is this?' }, picture], 300)).toEqual([]);
  await expectCard(proxy, { advice: [] });

  expect(await ask('word '.repeat(4200), 2050)).toEqual([
    expect.stringMatching(/4,096 tokens, and read 2,050.*OLLAMA_CONTEXT_LENGTH/),
  ]);
  expect(await ask('word '.repeat(4200), 4096)).toHaveLength(1);
  await expectCard(proxy, { advice: [{ level: 'warning', text: expect.stringContaining('Seen 2 times') }] });
});

test('the request that loads a model is judged too', async () => {
  const { engine, proxy, ask, contexts } = await ollama([]);
  engine.pages.set('/api/ps', { json: { models: [LOADED] } });
  await ask('word '.repeat(9000), 2050);
  await expectCard(proxy, { advice: [{ level: 'warning', text: expect.stringContaining('cut short') }] });
  expect(await contexts()).toEqual([4096, null]);
});

test('an engine that refuses a long prompt gets the advice for its kind', async () => {
  const { engine, proxy } = await oneBackend({ kind: 'llamacpp', host: 'off' });
  engine.next({ status: 400, json: { error: { type: 'exceed_context_size_error', message: 'Too long' } } });
  await proxy.post(CHAT, ASK);
  await expectCard(proxy, {
    advice: expect.arrayContaining([{ level: 'warning', text: expect.stringContaining('`--ctx-size`') }]),
  });
});
