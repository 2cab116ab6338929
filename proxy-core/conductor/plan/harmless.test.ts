import { expect, test } from 'vitest';
import { completion } from '../../testing/chat-frames';
import { PROTOCOLS } from '../../testing/conducted';
import { startPlanned } from '../../testing/planned';

const user = (content) => ({ role: 'user', content });
const CLOUDS = { openai: { kind: 'openai', key: 'sk-test' }, deepseek: { kind: 'deepseek', key: 'sk-test' } };

test('no effort is set that would use up a small cap, or get a later turn refused', async () => {
  const { ask, answers, lastTurn } = await startPlanned({ backends: CLOUDS });
  const sent = async (model, body) => {
    await ask('chat', { body: { model, ...body } });
    return lastTurn();
  };
  expect(await sent('openai/gpt-5.1', { max_completion_tokens: 50 })).not.toHaveProperty('reasoning_effort');
  expect(await sent('openai/gpt-5.1', { max_completion_tokens: 8192 })).toHaveProperty('reasoning_effort', 'high');

  answers.class = 'summarize';
  expect(await sent('deepseek/m')).not.toHaveProperty('thinking');
  expect(await sent('deepseek/m', { tools: undefined })).toHaveProperty('thinking', { type: 'disabled' });
});

test('one refused question does not leave a thinking model without its switch', async () => {
  const { ask, answers, asked, journal } = await startPlanned({ features: { packages: 'off' } });
  const { choices, ...whole } = completion({ content: '', reasoning_content: 'Let me see' });
  const thinking = { json: { ...whole, choices: [{ ...choices[0], finish_reason: 'length' }] } };
  for (const [at, answer] of [{ status: 400, json: { error: 'Bad text' } }, thinking, 'plan'].entries()) {
    answers.class = answer;
    await ask('chat', { body: { messages: [user(`Message ${at}`)] } });
  }
  expect(asked('class').map(({ body }) => 'chat_template_kwargs' in body)).toEqual([true, false, true]);
  expect((await journal('kind=route')).at(-1).class_id).toBe('plan');
});

test('a model that always thinks has room for its title', async () => {
  const { ask, lastTurn } = await startPlanned();
  const messages = [{ role: 'system', content: 'You are a title generator.' }, user('It crashes')];
  await ask('chat', { body: { model: 'box/openai/gpt-oss-20b', messages, tools: undefined } });
  expect(lastTurn().max_tokens).toBe(1024);
});

test('a constrained answer gets no card and no line, whichever field constrains it', async () => {
  const { ask, lastTurn } = await startPlanned({ features: { memory: 'on' } });
  await ask('chat');
  expect(lastTurn().messages[0].content).toContain('<tandem_memory');
  for (const body of [{ structured_outputs: { json: {} } }, { grammar: 'root ::= "a"' }, { guided_choice: ['a'] }]) {
    expect((await ask('chat', { body })).raw).not.toContain('›');
    expect(lastTurn().messages).toEqual([user('List the sources.')]);
  }
});

test('a history with an item that is no message goes as it came', async () => {
  const { ask, lastTurn } = await startPlanned();
  const answer = { role: 'assistant', content: '\n› Task: chat, medium effort\n\nHello' };
  const messages = [null, user('Hi'), answer, user('More')];
  await ask('chat', { body: { messages } });
  expect(lastTurn().messages).toEqual(messages);
});

test('big integers keep their digits beside a note and a switch, in every protocol', async () => {
  const { proxy, answers, asked } = await startPlanned();
  answers.class = 'summarize';
  const schema = '{"type":"object","properties":{"id":{"maximum":9223372036854775807}}}';
  const history = JSON.stringify([user('Shorten it')]);
  const requests = {
    chat: [
      'chat/completions',
      `"messages":${history},"tools":[{"type":"function","function":{"name":"ls","parameters":${schema}}}]`,
    ],
    messages: ['messages', `"max_tokens":9000,"messages":${history},"tools":[{"name":"ls","input_schema":${schema}}]`],
    responses: ['responses', `"input":${history},"tools":[{"type":"function","name":"ls","parameters":${schema}}]`],
  };
  for (const protocol of PROTOCOLS) {
    const [path, fields] = requests[protocol];
    const headers = { 'content-type': 'application/json', 'x-session-id': protocol, 'x-tandem-profile': 'coding' };
    const body = `{"model":"box/m","stream":true,${fields}}`;
    await (await fetch(`${proxy.url}/v1/${path}`, { method: 'POST', headers, body })).text();
    const sent = asked().at(-1).bytes.toString();
    expect(sent, protocol).toMatch(/<runtime-note>.*9223372036854775807.*"enable_thinking":false/s);
  }
});

test('a model as the first stage counts among the three questions, and spares a one-slot cache', async () => {
  const { engine, proxy, ask } = await startPlanned({ backends: { box: {}, slot: { kind: 'ollama' } } });
  const value = {
    classifier: 'backend:box/tiny',
    decider: 'backend:slot/judge',
    first_stage: { mode: 'on', timeout_ms: 5000 },
  };
  expect((await proxy.api('PUT', '/v1/conductor/documents/roles', { value, note: 'Test' })).status).toBe(200);
  const modelsFor = async (...messages) => {
    engine.requests.length = 0;
    await ask('chat', { backend: 'slot', body: { messages } });
    return engine.requests.map(({ body }) => body.model).sort();
  };
  const first = user('The SQL migration crashes');
  expect(await modelsFor(first)).toEqual(['judge', 'm', 'tiny', 'tiny']);
  expect(await modelsFor(first, { role: 'assistant', content: 'Done.' }, user('Again'))).toEqual(['m', 'tiny', 'tiny']);
});
