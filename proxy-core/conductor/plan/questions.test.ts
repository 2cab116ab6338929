import { expect, test } from 'vitest';
import { completion, delta } from '../../testing/chat-frames';
import { streamOf } from '../../testing/conducted';
import { HANG } from '../../testing/fake-engine';
import { questionIn, startPlanned, sure } from '../../testing/planned';

const user = (content) => ({ role: 'user', content });
const PATIENT = { timeout: 20_000 };
const DONE = { role: 'assistant', content: 'Done.' };
const TOOL_TURN = [
  {
    role: 'assistant',
    content: '',
    tool_calls: [{ id: 'a', type: 'function', function: { name: 'ls', arguments: '{}' } }],
  },
  { role: 'tool', tool_call_id: 'a', content: 'src' },
];

/** Sends each history in one session, and gives the class and source of its row. */
function conversing({ ask, journal }, backend = 'box') {
  return async (...messages) => {
    await ask('chat', { backend, body: { messages }, headers: { 'x-session-id': backend } });
    const { class_id, source } = (await journal('kind=route')).at(-1);
    return `${class_id} ${source}`;
  };
}

test('a new message asks side by side and once; a tool turn asks nothing', async () => {
  const planned = await startPlanned();
  const { engine, proxy, asked, journal } = planned;
  await proxy.api('PUT', '/v1/config/backends/box/models/m', { price: { input: 1, output: 5 } });
  const { script } = engine;
  // No question is answered until all three have come.
  engine.script = async (request) => {
    if (questionIn(request))
      await expect.poll(() => asked('skill').length + asked('package').length + asked('class').length, PATIENT).toBe(3);
    return script(request);
  };
  const say = conversing(planned);
  const first = user('The SQL migration crashes');
  expect([await say(first), await say(first, ...TOOL_TURN), await say(first)]).toEqual([
    'debug question',
    'debug tool_turn',
    'debug question',
  ]);

  expect(engine.requests).toHaveLength(6);
  expect(asked('class')[0].body).not.toHaveProperty('tools');
  expect(asked('class')[0].body.structured_outputs.choice).toHaveLength(10);
  await expect.poll(() => journal('kind=question'), PATIENT).toHaveLength(3);
  expect((await proxy.rows()).filter(({ client_kind }) => client_kind === 'harness')).toMatchObject(
    Array(3).fill({ user: 'local' }),
  );
  const { costs } = (await proxy.api('GET', '/v1/conductor')).body;
  expect(costs).toMatchObject([{ backend: 'box', feature: 'class', extra_requests: 3, extra_cost_micros: 60 }]);
});

test('a class is set at 0.45 and replaced at 0.8, also without logprobs, and a failure means the default', async () => {
  const planned = await startPlanned();
  const say = conversing(planned);
  const seen = [];
  const answers = [
    sure('plan', 0.4),
    sure('plan', 0.5),
    sure('writing', 0.7),
    'writing',
    'Bananas',
    { status: 500, json: {} },
    { steps: [HANG] },
  ];
  for (const [at, answer] of answers.entries()) {
    planned.answers.class = answer;
    if (answer.steps)
      await planned.proxy.api('PUT', '/v1/conductor/documents/router', { value: { deadline_ms: 300 }, note: 'Test' });
    seen.push(await say(user(`Message ${at}`)));
  }
  expect(seen).toEqual([
    'code_edit unsure',
    'plan question',
    'plan unsure',
    'writing question',
    ...Array(3).fill('code_edit failed'),
  ]);
  await Promise.all(planned.engine.requests.map(({ closed }) => closed));
});

test('nothing is asked that could change nothing, or that could evict a conversation', async () => {
  const backends = { slot: { kind: 'ollama' }, cloud: { kind: 'openai', key: 'sk-test' }, small: {} };
  const planned = await startPlanned({ backends });
  const [first, second] = [user('It crashes'), user('Now write the notes')];
  expect(await conversing(planned, 'cloud')(first)).toBe('code_edit pointless');
  expect(planned.engine.requests).toHaveLength(1);

  const say = conversing(planned, 'slot');
  expect([await say(first), await say(first, DONE, second)]).toEqual(['debug question', 'debug spared_cache']);
  expect(planned.engine.requests.slice(-2).map(questionIn)).toEqual([undefined, undefined]);

  await planned.proxy.api('PUT', '/v1/conductor/documents/roles', {
    value: { classifier: 'backend:small/tiny' },
    note: 'Test',
  });
  planned.answers.class = 'writing';
  expect(await say(first, DONE, second)).toBe('writing question');
  expect(planned.asked('class').at(-1).body.model).toBe('tiny');
});

test('shadow asks off the turn’s path, changes nothing, and journals what it would have done', async () => {
  const backends = {
    box: { harness: 'shadow' },
    off: { harness: 'off' },
    capped: { harness: 'shadow', max_inflight: 1 },
  };
  const { engine, ask, asked, answers, journal } = await startPlanned({ backends, features: { memory: 'inherit' } });
  let ended = false;
  const { script } = engine;
  engine.script = async (request) => {
    if (questionIn(request)) await expect.poll(() => ended, PATIENT).toBe(true);
    return script(request);
  };
  answers.class = 'summarize';
  const got = [await ask('chat'), await ask('chat', { backend: 'off' }), await ask('chat', { backend: 'capped' })];
  ended = true;
  expect(new Set(got.map(({ raw }) => raw)).size).toBe(1);
  expect(new Set(asked().map(({ bytes }) => bytes.toString())).size).toBe(1);

  const decisions = ['effort', 'packages', 'states'].map((group) => ({ group, acted: false }));
  await expect
    .poll(() => journal('kind=route'), PATIENT)
    .toMatchObject([
      { class_id: 'summarize', effort: 'off', injected: ['summary'], acted: false, changed: false, decisions },
      { backend: 'capped', source: 'no_room' },
    ]);
});

test('on an engine that may have one slot, shadow neither makes a turn queue nor evicts it', async () => {
  const backends = { box: { kind: 'generic', harness: 'shadow' }, slot: { kind: 'ollama', harness: 'shadow' } };
  const { engine, ask, asked, answers, journal } = await startPlanned({ backends });
  const sourceOf = (backend) => async () => (await journal(`kind=route&backend=${backend}`)).at(-1).source;
  await ask('chat', { backend: 'slot' });
  await expect.poll(sourceOf('slot'), PATIENT).toBe('spared_cache');
  await ask('chat', { body: { messages: [user('A long message. '.repeat(600))] } });
  await expect.poll(sourceOf('box'), PATIENT).toBe('spared_cache');

  // A short conversation is asked about once its answer has ended, and a question gives way to the next turn.
  let askedMeanwhile = -1;
  const count = () => {
    askedMeanwhile = engine.requests.filter(questionIn).length;
  };
  answers.turn = streamOf([delta({ content: 'Done.' }), 50, count]);
  answers.class = { steps: [HANG] };
  await ask('chat');
  await expect.poll(() => asked('class'), PATIENT).toHaveLength(1);
  expect([askedMeanwhile, engine.requests.length]).toEqual([0, 4]);
  answers.class = 'plan';
  await ask('chat', { body: { messages: [user('Next')] } });
  await asked('class')[0].closed;
  expect((await journal('kind=question'))[0].trigger).toContain('interrupted');
  await expect.poll(sourceOf('box'), PATIENT).toBe('question');
});

test('effort follows the class, never overrides the client’s, and never costs the turn', async () => {
  const { engine, proxy, ask, answers, lastTurn, asked } = await startPlanned({
    backends: { box: {}, cloud: { kind: 'openai', key: 'sk-test' } },
  });
  const gpt = async (model, body) => {
    await ask('chat', { body: { model: `cloud/${model}`, ...body } });
    return lastTurn().reasoning_effort;
  };
  expect([await gpt('gpt-5'), await gpt('gpt-5', { reasoning_effort: 'low' }), await gpt('gpt-5.4')]).toEqual([
    'high',
    'low',
    undefined,
  ]);
  expect(await gpt('gpt-5.1', { temperature: 0.2 })).toBeUndefined();

  answers.class = 'summarize';
  const switchFor = async (protocol, body) => {
    await ask(protocol, { body });
    return lastTurn().chat_template_kwargs;
  };
  expect(await switchFor('responses')).toEqual({ enable_thinking: false });
  expect(await switchFor('responses', { reasoning: { effort: 'high' } })).toBeUndefined();
  expect(await switchFor('messages')).toBeUndefined();
  expect(await switchFor('chat', { chat_template_kwargs: { enable_thinking: true } })).toEqual({
    enable_thinking: true,
  });

  const { script } = engine;
  engine.script = (request) =>
    request.body.chat_template_kwargs ? { status: 400, json: { error: 'Unknown field' } } : script(request);
  engine.requests.length = 0;
  expect([(await ask('chat')).text, (await ask('chat')).text]).toEqual(['Done.', 'Done.']);
  expect(asked().map(({ body }) => 'chat_template_kwargs' in body)).toEqual([true, false, false]);

  const tried = (text) => proxy.api('POST', '/v1/conductor/route', { model: 'box/m', text });
  expect((await tried('Shorten this')).body).toMatchObject({ class_id: 'code_edit', source: 'failed' });
  expect((await tried('Shorten that')).body).toMatchObject({
    class_id: 'summarize',
    effort: 'off',
    note: expect.stringContaining('conclusion'),
  });
});

test('each answer is labelled by itself, and the classifier gets a confusion table', async () => {
  const { proxy, ask, answers, journal } = await startPlanned();
  answers.package = { json: completion({ content: 'tests' }) };
  for (const content of ['One fails', 'Two fail']) await ask('chat', { body: { messages: [user(content)] } });
  const [right, wrong] = await journal('guard=class');
  await proxy.api('POST', `/v1/conductor/decisions/${right.id}/label`, { label: 'right' });
  const labelled = await proxy.api('POST', `/v1/conductor/decisions/${wrong.id}/label`, {
    label: 'wrong',
    class_id: 'chat',
  });
  expect(labelled.body).toMatchObject({ excerpt: 'Two fail', label_class: 'chat' });

  const { data, confusion } = (await proxy.api('GET', '/v1/conductor/compare')).body;
  expect(data.slice(0, 2)).toMatchObject([
    { guard: 'class', profile: 'coding', mode: 'on', precision: 0.5 },
    { guard: 'package', verdicts: 2, precision: null },
  ]);
  expect(confusion).toEqual([
    { answered: 'debug', actual: 'chat', count: 1 },
    { answered: 'debug', actual: 'debug', count: 1 },
  ]);
  await ask('chat', { body: { messages: [user('Private')], tools: undefined } });
  expect((await journal('kind=route')).map(({ digest }) => digest)).toEqual(['One fails', 'Two fail', null]);
});

test('a client that leaves cancels its questions, and its turn is never sent', async () => {
  const { engine, proxy, send, answers, asked } = await startPlanned();
  Object.assign(answers, { class: { steps: [HANG] }, package: { steps: [HANG] } });
  const leaving = new AbortController();
  const answer = send('chat', { signal: leaving.signal }).catch(() => 'left');
  await expect.poll(() => asked('class').length + asked('package').length, PATIENT).toBe(2);
  leaving.abort();
  await Promise.all([answer, ...engine.requests.map(({ closed }) => closed)]);
  await expect.poll(proxy.rows, PATIENT).toContainEqual(expect.objectContaining({ stream: true, status: 499 }));
  expect(asked()).toEqual([]);
});
