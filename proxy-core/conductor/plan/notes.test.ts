import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completion, DONE, delta, finish, toolCall } from '../../testing/chat-frames';
import { PROTOCOLS, streamOf } from '../../testing/conducted';
import { startPlanned } from '../../testing/planned';
import { startTestProxy } from '../../testing/test-proxy';

const SYSTEM = { role: 'system', content: 'Be brief.' };
const user = (content) => ({ role: 'user', content });
const said = (content, more) => ({ role: 'assistant', content, ...more });
const calling = (id, more) => [
  said('', { tool_calls: [{ id, type: 'function', function: { name: 'ls', arguments: '{"dir":"a"}' } }], ...more }),
  { role: 'tool', tool_call_id: id, content: 'src' },
];
const SHELL = [{ type: 'function', function: { name: 'sh', parameters: { properties: { command: {} } } } }];
const notesIn = ({ messages }) =>
  messages.map(({ content }) => JSON.stringify(content).split('<runtime-note>').length - 1);
const headOf = ({ bytes }) => /"messages":\[.*?(?=\],"tools")/s.exec(bytes.toString())[0];

test('the head keeps its bytes from turn to turn and across a restart, with each package given once', async () => {
  const { proxy, ask, asked, answers, lastTurn } = await startPlanned();
  const history = [SYSTEM, user('It crashes')];
  const turn = () => ask('chat', { body: { messages: history, tools: SHELL }, headers: { 'x-session-id': '' } });
  const { reasoning } = await turn();
  expect(reasoning).toBe('\n› Task: debug, xhigh effort\n\n\n› Guidance added: coding, debugging, library\n\n');
  expect(lastTurn().messages[1].content).toMatch(
    /^It crashes\n\n<runtime-note>\n.*\/s\/[\w-]{12}\/v1\/library.*<\/runtime-note>$/s,
  );

  history.push(...calling('a', { reasoning_content: reasoning.trim() }));
  await turn();
  history.push(said('Done.'), user('It crashes again'));
  await turn();
  answers.package = 'tests';
  history.push(said('Done.'), user([{ type: 'text', text: 'Add a test' }]));
  await turn();
  expect(notesIn(lastTurn())).toEqual([0, 1, 0, 0, 0, 0, 0, 1]);
  expect(lastTurn().messages[2]).not.toHaveProperty('reasoning_content');

  await proxy.close();
  const restarted = await startTestProxy({ dataDir: proxy.dataDir });
  history.push(...calling('b'));
  await (
    await restarted.post('/v1/chat/completions', { model: 'box/m', stream: true, messages: history, tools: SHELL })
  ).text();
  const heads = asked().map(headOf);
  expect(heads).toHaveLength(5);
  for (const [at, head] of heads.slice(1).entries()) expect(head.slice(0, heads[at].length)).toBe(heads[at]);
});

test('harmless changes keep a note, a rewritten history gets it again, and a tool turn gets none', async () => {
  const { ask, lastTurn, journal } = await startPlanned();
  const notesFor = async (session, ...messages) => {
    await ask('chat', { body: { messages }, headers: { 'x-session-id': session } });
    return notesIn(lastTurn());
  };
  await notesFor('one', SYSTEM, user('It crashes'));
  const respelt = [
    { role: 'developer', content: [{ type: 'text', text: 'Be brief.\n', cache_control: {} }] },
    user([{ type: 'text', text: 'It crashes' }]),
  ];
  expect(await notesFor('one', ...respelt, ...calling('a'))).toEqual([0, 1, 0, 0]);
  expect((await journal('kind=route')).at(-1)).toMatchObject({ replayed: [1], injected: [] });

  const rewritten = { role: 'system', content: 'Be briefer.' };
  expect(await notesFor('one', rewritten, user('It crashes'), ...calling('a'))).toEqual([0, 1, 0, 0]);
  expect(await notesFor('one', SYSTEM, user('It fails'), said('Done.'), user('And now?'))).toEqual([0, 0, 0, 1]);
  expect(await notesFor('two', SYSTEM, user('It crashes'), ...calling('a'))).toEqual([0, 0, 0, 0]);
});

test('every protocol gets the note and the lines, and what it sends back is stripped of them', async () => {
  const { ask, asked, lastTurn } = await startPlanned();
  for (const protocol of PROTOCOLS) {
    const headers = { 'x-session-id': protocol };
    const { reasoning, text } = await ask(protocol, { headers });
    expect([reasoning, text], protocol).toEqual([expect.stringContaining('› Task: debug'), 'Done.']);
    const noted = lastTurn().messages[0];

    const [first, next] = [user('List the sources.'), user('More')];
    const late = { role: 'system', content: 'A reminder from the client' };
    const body = {
      chat: { messages: [first, said(text, { reasoning_content: reasoning }), next] },
      messages: {
        messages: [
          first,
          said([
            { type: 'thinking', thinking: reasoning, signature: '' },
            { type: 'text', text },
          ]),
          next,
          late,
        ],
      },
      responses: {
        input: [first, { type: 'reasoning', content: [{ type: 'reasoning_text', text: reasoning }] }, said(text), next],
      },
    }[protocol];
    await ask(protocol, { headers, body });
    expect(lastTurn().messages.slice(0, 2)).toEqual([noted, said('Done.')]);
  }
  expect(asked('class').map(({ body }) => body.messages[1].content)).toEqual(['List the sources.', 'More']);
});

test('no local note reaches a cloud fallback, and one user’s none of another’s', async () => {
  const backends = { box: { fallback: ['cloud/m'] }, cloud: { kind: 'openai', key: 'sk-test' } };
  const { engine, ask, lastTurn } = await startPlanned({ backends });
  const headers = { 'x-session-id': 'one' };
  const messages = [user('List the sources.'), ...calling('a')];
  await ask('chat', { headers });
  await ask('chat', { headers, body: { messages, user: 'ci' } });
  expect(notesIn(lastTurn())).toEqual([0, 0, 0]);

  engine.next({ status: 503, json: {} });
  await ask('chat', { headers, body: { messages } });
  expect(engine.requests.slice(-2).map(({ body }) => notesIn(body)[0])).toEqual([1, 0]);
});

test('status lines keep to their channel, tell of rescues, and stay out of JSON and of a script’s answer', async () => {
  const { engine, proxy, ask, answers, asked } = await startPlanned({ features: { class: 'off', packages: 'off' } });
  const line = 'Task: code_edit (default), xhigh effort';
  const inline = await ask('chat', { headers: { 'user-agent': 'opencode/1' } });
  expect([inline.reasoning, inline.raw.includes('"tool_calls":[]')]).toEqual([`\n**› ${line}**\n\n`, true]);
  expect((await ask('chat', { body: { response_format: { type: 'json_object' } } })).raw).not.toContain('›');
  expect((await ask('messages', { body: { tools: undefined, thinking: undefined } })).raw).not.toContain('›');

  engine.next(streamOf([]), streamOf([toolCall(0, 'a', 'ls', "{'dir':'a'}")], 'tool_calls'));
  expect((await ask('messages')).reasoning).toMatch(/Task: .*asked to go on.*proper form/s);

  const profiles = { coding: { channel: 'content', default_class: 'code_edit' }, general: {}, chat: {}, hermes: {} };
  await proxy.api('PUT', '/v1/conductor/documents/profiles', { value: { profiles }, note: 'Test' });
  engine.next({
    steps: [delta({ role: 'assistant', content: 'Do' }), delta({ content: 'ne.' }), finish('stop'), DONE],
  });
  expect((await ask('chat')).text).toBe(`\n› ${line}\n\nDone.`);

  await proxy.api('PUT', '/v1/conductor/documents/roles', { value: { narrator: 'backend:box/tiny' }, note: 'Test' });
  // It has 150 ms, which a busy machine may miss.
  await expect.poll(async () => (await ask('chat')).text, { timeout: 20_000 }).toBe('\n› On it\u2060\n\nDone.');
  answers.narration = 'word '.repeat(15);
  expect((await ask('chat')).text).toContain(line);
  expect(asked('narration')[0].body).toMatchObject({ model: 'tiny', max_tokens: 24 });
});

test('a title is capped with thinking off, asks nothing and says nothing; JSON is given room', async () => {
  const { engine, ask, send, answers, lastTurn, journal } = await startPlanned();
  const title = async (body) => {
    const messages = [{ role: 'system', content: 'You are a title generator.' }, user('It crashes')];
    expect((await ask('chat', { body: { messages, tools: undefined, ...body } })).raw).not.toContain('›');
    expect(lastTurn().messages).toEqual(messages);
    return [lastTurn().max_tokens, lastTurn().chat_template_kwargs?.enable_thinking];
  };
  expect(await title({ max_tokens: 32_000 })).toEqual([64, false]);
  expect(await title({ max_tokens: 20 })).toEqual([20, false]);
  expect(await title({ response_format: { type: 'json_object' } })).toEqual([1024, false]);
  expect(await title({ max_tokens: 9000, thinking_token_budget: 500 })).toEqual([9000, undefined]);

  answers.turn = { json: completion({ content: '' }) };
  await (await send('chat', { body: { stream: false, messages: [user('[SUGGESTION MODE: next?]')] } })).text();
  expect(engine.requests).toHaveLength(5);
  expect((await journal('')).map(({ kind }) => kind)).toEqual(Array(5).fill('side'));
});

test('a compaction keeps the head and gets the section, and the session goes on with its class and note', async () => {
  const { engine, ask, asked, lastTurn, journal } = await startPlanned();
  const turn = (...messages) =>
    ask('chat', { body: { messages, tools: SHELL }, headers: { 'x-session-id': '', 'user-agent': 'QwenCode/1' } });
  const history = [SYSTEM, user('It crashes'), ...calling('a')];
  await turn(...history.slice(0, 2));
  await turn(...history);
  const compaction = await turn(...history, user('You are the component that summarizes a conversation.'));
  expect(compaction.raw).not.toContain('›');
  expect(headOf(asked().at(-1)).startsWith(headOf(asked().at(-2)))).toBe(true);
  expect(lastTurn().chat_template_kwargs).toEqual({ enable_thinking: false });
  expect(lastTurn().messages.at(-1).content).toMatch(
    /inside <state_snapshot>.*## TandemLLM\n- Active packages: coding, debugging, library\n- Session address: http/s,
  );

  engine.requests.length = 0;
  const next = await turn(SYSTEM, user('The summary'), said('Understood.'), user('Go on'));
  expect([engine.requests.length, notesIn(lastTurn())]).toEqual([1, [0, 0, 0, 1]]);
  expect(next.reasoning).toContain('after a compaction');
  expect((await journal('kind=route')).at(-1)).toMatchObject({ class_id: 'debug', source: 'after_compaction' });
});

test('a broken package is named and skipped, and no file outside the folder is read', async () => {
  const { proxy, ask, lastTurn } = await startPlanned();
  mkdirSync(join(proxy.dataDir, 'conductor'), { recursive: true });
  writeFileSync(join(proxy.dataDir, 'conductor', 'house.md'), '\uFEFFUse tabs.\r\nNo semicolons.\r\n');
  writeFileSync(join(proxy.dataDir, 'private.md'), 'Not for models');
  const general = (file) => ({ file, general: true });
  const packages = { house: general('house.md'), gone: general('gone.md'), outside: general('../private.md') };
  await proxy.api('PUT', '/v1/conductor/documents/packages', { value: { packages }, note: 'Test' });

  await ask('chat', { headers: { 'x-session-id': 'one' } });
  expect(lastTurn().messages[0].content).toMatch(
    /it\.\nUse tabs\.\nNo semicolons\.\n\nTake the thought[^\n]*\n<\/runtime-note>$/,
  );
  expect((await proxy.api('GET', '/v1/conductor/packages')).body.data.slice(0, 4)).toMatchObject([
    { id: 'house', problem: null },
    { id: 'gone', problem: expect.stringContaining('gone.md') },
    { id: 'outside', problem: expect.stringContaining('conductor’s folder') },
    { id: 'coding', problem: expect.stringContaining('does not exist') },
  ]);
  expect((await proxy.api('GET', '/v1/conductor/sessions')).body.data).toMatchObject([
    { session_key: 'one', turns: 1, notes: 1, class_id: 'debug' },
  ]);
  expect((await proxy.api('GET', '/v1/conductor/texts?session_key=one')).body.data).toMatchObject([
    { sent: true, text: expect.stringContaining('Use tabs.') },
  ]);
});

test('status lines go from a compaction’s transcript, and stay where a user quotes them', async () => {
  const { ask, lastTurn } = await startPlanned();
  const transcript = user('[Assistant reasoning]: **› Task: debug, xhigh effort**\n\nHm.');
  const summariser = { role: 'system', content: 'You are a context summarization agent.' };
  await ask('chat', { body: { messages: [summariser, transcript], tools: undefined } });
  expect(lastTurn().messages[1].content).toMatch(/^\[Assistant reasoning\]: Hm\./);
  await ask('chat', { body: { messages: [SYSTEM, transcript] } });
  expect(lastTurn().messages[1].content).toContain(transcript.content);
});

test('an unnamed session whose client rewrites its opening keeps its class, and gets its note again', async () => {
  const { ask, lastTurn, journal } = await startPlanned();
  const turn = (...messages) => ask('chat', { body: { messages }, headers: { 'x-session-id': '' } });
  await turn(user('It crashes'));
  await turn(user('It crashes'), ...calling('a'));
  await turn(user('A reminder. It crashes'), ...calling('a'), ...calling('b'));
  expect(notesIn(lastTurn())[0]).toBe(1);
  await turn(user('Another task'), ...calling('c'));
  expect(notesIn(lastTurn())[0]).toBe(0);
  expect((await journal('kind=route')).map(({ class_id }) => class_id)).toEqual([
    'debug',
    'debug',
    'debug',
    'code_edit',
  ]);
});
