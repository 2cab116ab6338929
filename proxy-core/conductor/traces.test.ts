import { expect, test } from 'vitest';
import { PROTOCOLS } from '../testing/conducted';
import { startPlanned } from '../testing/planned';

const LINE = '\n› Task: debug, xhigh effort\n\n';
const SHELL = [{ type: 'function', function: { name: 'sh', parameters: { properties: { command: {} } } } }];
const user = (content) => ({ role: 'user', content });
const said = (content, more) => ({ role: 'assistant', content, ...more });
const text = (words, type = 'text') => ({ type, text: words });
const cloud = (kind, harness) => ({ kind, harness, key: 'sk-test' });

test('a session’s address goes only to a backend that could have been given it', async () => {
  const backends = {
    box: { fallback: ['off/m'] },
    off: cloud('openai', 'off'),
    shadow: cloud('openai', 'shadow'),
    on: cloud('openai', 'on'),
    native: cloud('anthropic', 'on'),
  };
  const { engine, proxy, send, ask, asked, journal } = await startPlanned({ backends });
  // In shadow, the question for a skill would come some time after its turn.
  const router = { deadline_ms: 25_000, skills: 'off' };
  expect((await proxy.api('PUT', '/v1/conductor/documents/router', { value: router, note: 'Test' })).status).toBe(200);
  await ask('chat', { body: { tools: SHELL } });
  const [address, token] = /http:\S+\/s\/([\w-]{12})/.exec(asked()[0].bytes.toString());
  const { id } = (await journal('kind=route'))[0];
  expect((await proxy.api('GET', `/v1/conductor/decisions/${id}`)).body.hidden_text).toContain('/s/[masked]/v1/');

  const messages = [user(`## TandemLLM\n- Session address: ${address}\nSee https://files.example/s/abcdefghijkl`)];
  const reach = async (backend, protocol = 'chat') => {
    engine.requests.length = 0;
    await (
      await send(protocol, { backend, body: { [protocol === 'responses' ? 'input' : 'messages']: messages } })
    ).text();
    for (const { bytes } of engine.requests) expect(bytes.toString()).toContain('/s/abcdefghijkl');
    return engine.requests.map(({ bytes }) => bytes.includes(token));
  };
  for (const backend of ['off', 'on', 'native']) {
    for (const protocol of PROTOCOLS) expect(await reach(backend, protocol), backend).toEqual([false]);
  }
  expect(await reach('shadow')).toEqual([false]);
  // As PHP writes it.
  await proxy.post('/v1/chat/completions', JSON.stringify({ model: 'off/m', messages }).replaceAll('/', '\\/'));
  expect(engine.requests.at(-1).body.messages[0].content).toContain('/s/none');

  await proxy.api('PUT', '/v1/config/backends/box/models/m', { features: { class: 'off' } });
  engine.next({ status: 503, json: {} });
  expect(await reach('box')).toEqual([true, false]);

  // The question holds the user's words too.
  await proxy.api('PUT', '/v1/config/backends/box/models/m', { features: {} });
  const roles = { classifier: 'backend:off/tiny' };
  await proxy.api('PUT', '/v1/conductor/documents/roles', { value: roles, note: 'Test' });
  await reach('box');
  expect(asked('class').map(({ bytes }) => bytes.includes(token))).toEqual([false]);

  for (const id of ['box', 'on', 'native']) await proxy.api('PATCH', `/v1/config/backends/${id}`, { harness: 'off' });
  expect(await reach('off')).toEqual([false]);
});

test('status lines reach no backend whose conductor is off or in shadow, in any protocol', async () => {
  const backends = { box: {}, openai: cloud('openai', 'off'), anthropic: cloud('anthropic', 'shadow') };
  const { engine, proxy, send } = await startPlanned({ backends });
  const sent = async (protocol, backend, body, headers) => {
    await (await send(protocol, { backend, body, headers })).text();
    return engine.requests.at(-1).body;
  };
  const [first, quoting] = [user('Go'), user(`What is this?${LINE}`)];

  const chat = [first, said('Done.', { reasoning_content: LINE }), quoting];
  expect((await sent('chat', 'openai', { messages: chat })).messages).toEqual([first, said('Done.'), quoting]);

  const thinking = { type: 'thinking', thinking: LINE, signature: '' };
  const messages = [first, said([thinking, text('Done.')]), quoting, said([text(LINE)]), first];
  expect((await sent('messages', 'anthropic', { messages })).messages).toEqual([
    first,
    said([text('Done.')]),
    quoting,
    first,
  ]);

  const reasoning = (words) => ({ type: 'reasoning', summary: [text(words, 'summary_text')] });
  const input = [first, reasoning(LINE), reasoning(`${LINE}Hm.`), quoting];
  expect((await sent('responses', 'openai', { input })).input).toEqual([first, reasoning('Hm.'), quoting]);

  const summariser = { role: 'system', content: 'You are a context summarization agent.' };
  const compaction = { messages: [summariser, user(`[Assistant reasoning]:${LINE}Hm.`)], tools: undefined };
  expect((await sent('chat', 'openai', compaction)).messages[1].content).toBe('[Assistant reasoning]:Hm.');

  // As Python writes it.
  await proxy.post(
    '/v1/chat/completions',
    JSON.stringify({ model: 'openai/m', messages: chat }).replaceAll('›', '\\u203a'),
  );
  expect(engine.requests.at(-1).body.messages[1]).toEqual(said('Done.'));

  expect((await sent('chat', 'openai', { messages: chat }, { 'x-tandem': 'raw' })).messages).toEqual(chat);
  await proxy.api('PATCH', '/v1/config/backends/box', { harness: 'shadow' });
  expect((await sent('chat', 'openai', { messages: chat })).messages).toEqual(chat);
});

test('a message that loses its lines keeps its big integers and its image', async () => {
  const { engine, proxy } = await startPlanned({ backends: { box: {}, off: { harness: 'off' } } });
  const image = JSON.stringify(
    user([{ type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(70_000)}` } }]),
  );
  const answer = `{"role":"assistant","content":${JSON.stringify(`${LINE}Done.`)},"trace":9007199254740993}`;
  for (const model of ['box/m', 'off/m']) {
    const body = `{"model":"${model}","stream":true,"messages":[${image},${answer},${JSON.stringify(user('More'))}]}`;
    await (await proxy.post('/v1/chat/completions', body)).text();
    const { bytes } = engine.requests.findLast((request) => request.body.stream);
    expect(bytes.toString()).toContain(`${image},{"role":"assistant","content":"Done.","trace":9007199254740993}`);
  }
});
