import { describe, expect, test } from 'vitest';
import { completion, DONE, delta, finish, toolCall, usageFrame, usageOf } from '../../testing/chat-frames';
import { PROTOCOLS, REQUESTS, ROLE, renamed, startConducted, streamOf } from '../../testing/conducted';
import { HANG, RESET } from '../../testing/fake-engine';

const LS = ['ls', '{"dir":"src"}'];
const EMPTY = streamOf([delta({ content: '\n' })]);
const OK = renamed(streamOf([delta({ content: 'ok' })], 'stop', [55, 1]), 'c2');
const GOOD_CALL = renamed(streamOf([toolCall(0, 'b', ...LS)], 'tool_calls', [70, 9]), 'c2');
const TRUNCATED = streamOf([delta({ content: 'Looking.' }), toolCall(0, 'a', 'ls', '{"dir":"sr')], 'tool_calls');
const AS_TEXT = ['<tool_', 'call><function=ls><parameter=dir>src</parameter></function></tool_call>'];
const HALF_WRITTEN = `Looking.\n${AS_TEXT.join('').slice(0, -37)}`;
const TRUNCATED_TEXT = streamOf(
  [...HALF_WRITTEN].map((content) => delta({ content })),
  'length',
);
const CUT_OFF = /^Looking\.\s+The call to ls was cut off before its end\. Nothing was run\.$/;
const LOOP = Array(300).fill('Let me recheck that. ');
const thinking = (pieces, field = 'reasoning') => pieces.map((text) => delta({ [field]: text }));
const PROMOTED = { promoted: { box: ['reasoning-loop'] } };

describe('in every protocol', () => {
  test('a call written as text arrives as one call, without a second request', async () => {
    const { engine, ask } = await startConducted();
    engine.script = streamOf(AS_TEXT.map((content) => delta({ content })));
    for (const protocol of PROTOCOLS) {
      const got = await ask(protocol);
      expect(got, protocol).toMatchObject({ text: '', calls: [LS], usage: [50, 2] });
      expect(got.raw).toMatch(/"finish_reason":"tool_calls"|"stop_reason":"tool_use"|response\.completed/);
      expect(await got.verdicts()).toMatchObject([{ task: 'C4', decision: 'REPAIR_CALL', outcome: 'rescued' }]);
    }
    expect(engine.requests).toHaveLength(3);
  });

  test('an empty turn gets one second request, and the usage is summed', async () => {
    const { engine, proxy, ask } = await startConducted();
    await proxy.api('PUT', '/v1/config/backends/box/models/m', { price: { input: 2, output: 10 } });
    for (const protocol of PROTOCOLS) {
      engine.next(EMPTY, OK);
      const got = await ask(protocol);
      expect([got.text.trim(), got.usage], protocol).toEqual(['ok', [105, 3]]);

      const [first, second, ...more] = engine.requests.splice(0).map(({ body }) => body);
      expect(more).toEqual([]);
      expect(second).toEqual({
        ...first,
        messages: [...first.messages, { role: 'user', content: expect.stringContaining('empty') }],
        chat_template_kwargs: { enable_thinking: false },
      });
      const extra_request = { usage: { prompt_tokens: 55, completion_tokens: 1 }, cost_micros: 120 };
      expect(await got.verdicts()).toMatchObject([
        { task: 'E1', mode: 'on', acted: true, outcome: 'rescued', hidden_tokens: 5, detail: { extra_request } },
      ]);
      const [row] = await proxy.rows();
      expect(row).toMatchObject({ prompt_tokens: 105, completion_tokens: 3, cost_micros: 240, conductor_acts: 1 });
      expect(row).toMatchObject({ profile: 'coding', profile_version: 1, conductor_mode: 'on', conductor_acted: true });
    }
  });

  test('a reasoning loop is only journaled until the detector is promoted, and is then closed', async () => {
    const { engine, ask } = await startConducted({ backends: { box: {}, unproven: {} }, monitor: PROMOTED });
    for (const protocol of PROTOCOLS) {
      for (const loop of [LOOP, Array(2000).fill('!!!!')]) {
        engine.next(streamOf(thinking(loop), 'length'));
        const watched = await ask(protocol, { backend: 'unproven' });
        expect(watched.reasoning, protocol).toBe(loop.join(''));
        const detail = { shadow_reason: 'words_uncalibrated', ran_on: { finish: 'length' } };
        expect(await watched.verdicts()).toMatchObject([{ task: 'D1', mode: 'shadow', acted: false, detail }]);

        engine.next({ steps: [ROLE, ...thinking(['Plan: list src. ', ...loop]), HANG] }, OK);
        const closed = await ask(protocol);
        expect(closed).toMatchObject({ text: 'ok', usage: [55, 1] });
        expect(await closed.verdicts()).toMatchObject([{ task: 'D1', action: 'continue_message', outcome: 'rescued' }]);
        const [, cut, { body }] = engine.requests.splice(0);
        await cut.closed;
        expect(body).toMatchObject({ continue_final_message: true, add_generation_prompt: false });
        expect(body.messages.at(-1).content).toMatch(/^<think>\nPlan: list src\. [^<]{0,2000}<\/think>\n\n$/);
      }
    }
  });

  test('a truncated call is asked for again and never reaches the client', async () => {
    const { engine, ask } = await startConducted();
    for (const protocol of PROTOCOLS) {
      engine.next(TRUNCATED, GOOD_CALL);
      expect(await ask(protocol), protocol).toMatchObject({ text: 'Looking.', calls: [LS], usage: [120, 11] });
      const [said, result] = engine.requests.at(-1).body.messages.slice(-2);
      expect(said).toMatchObject({ role: 'assistant', content: 'Looking.', tool_calls: [{ id: 'a' }] });
      expect(JSON.parse(said.tool_calls[0].function.arguments)).toBeTypeOf('object');
      expect(result).toMatchObject({ role: 'tool', tool_call_id: 'a' });
    }
  });

  test('a name that comes in pieces is joined, for the guards, the client and the ledger', async () => {
    const { engine, proxy, ask } = await startConducted();
    const more = (called) => delta({ tool_calls: [{ index: 0, function: called }] });
    for (const protocol of PROTOCOLS) {
      engine.next(streamOf([toolCall(0, 'a', 'l', ''), more({ name: 's' }), more({ arguments: LS[1] })], 'tool_calls'));
      const sound = await ask(protocol);
      // A chat client gets the pieces as they came.
      if (protocol !== 'chat') expect(sound.calls, protocol).toEqual([LS]);
      expect(await sound.verdicts()).toEqual([]);
      expect((await proxy.rows())[0].tool_calls).toBe(1);

      engine.next(streamOf([toolCall(0, 'a', 'l', ''), more({ name: 's', arguments: "{'dir':'src'}" })], 'tool_calls'));
      expect((await ask(protocol)).calls, protocol).toEqual([LS]);
    }
  });

  test('a truncated call written as text is asked for again too', async () => {
    const { engine, ask } = await startConducted();
    for (const protocol of PROTOCOLS) {
      engine.next(TRUNCATED_TEXT, GOOD_CALL);
      expect(await ask(protocol), protocol).toMatchObject({ text: 'Looking.\n', calls: [LS] });
      expect(engine.requests.at(-1).body.messages.slice(-2)).toMatchObject([
        { content: 'Looking.\n', tool_calls: [{ function: { name: 'ls', arguments: '{}' } }] },
        { role: 'tool', content: expect.stringContaining('stop before their end') },
      ]);
    }
  });

  test('a truncated call is withheld when the tries run out, or the second request fails', async () => {
    const { engine, ask, send } = await startConducted({ monitor: { limits: { regenerates: 1 } } });
    const withheld = { failed: false, calls: [], text: expect.stringMatching(CUT_OFF) };
    const again = streamOf([toolCall(0, 'a', 'ls', '{"dir":"sr')], 'length');
    for (const protocol of PROTOCOLS) {
      for (const truncated of [TRUNCATED, TRUNCATED_TEXT]) {
        engine.next(truncated, again);
        const spent = await ask(protocol);
        expect(spent, protocol).toMatchObject({ ...withheld, usage: [100, 4] });
        expect((await spent.verdicts()).at(-1)).toMatchObject({ decision: 'GIVE_UP', outcome: 'stopped' });
        engine.next(truncated, { status: 500, json: {} });
        expect(await ask(protocol), protocol).toMatchObject(withheld);
      }
    }
    engine.next({ json: completion({ content: HALF_WRITTEN }, 'length') }, { status: 500, json: {} });
    expect((await (await send('chat', { body: { stream: false } })).json()).choices).toEqual([
      { index: 0, message: { role: 'assistant', content: expect.stringMatching(CUT_OFF) }, finish_reason: 'length' },
    ]);
  });

  test('requests that do not stream get the empty-turn and tool checks', async () => {
    const { engine, send } = await startConducted();
    const call = (args) => ({ tool_calls: [{ id: 'a', type: 'function', function: { name: 'ls', arguments: args } }] });
    const whole = async (protocol, ...answers) => {
      engine.next(...answers.map((message, at) => ({ json: { ...completion(message), id: `c${at + 1}` } })));
      return (await send(protocol, { body: { stream: false } })).json();
    };
    expect(
      await whole('chat', { content: ' ' }, { content: 'Looking.', ...call('{"dir":"s') }, call("{'dir':'src',}")),
    ).toMatchObject({
      id: 'c1',
      choices: [{ message: { content: 'Looking.', ...call('{"dir":"src"}') }, finish_reason: 'tool_calls' }],
      usage: usageOf(30, 6),
    });
    expect(await whole('messages', { content: `Looking.\n${AS_TEXT.join('')}` })).toMatchObject({
      content: [{ text: 'Looking.' }, { type: 'tool_use', name: 'ls', input: { dir: 'src' } }],
      stop_reason: 'tool_use',
    });
    expect(await whole('responses', { content: '' }, { content: 'ok' })).toMatchObject({
      output: [{ content: [{ text: 'ok' }] }],
      usage: { input_tokens: 20, output_tokens: 4 },
    });
  });
});

describe('closing a loop', () => {
  const looping = (field) => ({ steps: [ROLE, ...thinking(['Plan: list src. ', ...LOOP], field), HANG] });

  test('works in each spelling of reasoning, wherever the engine files the continuation', async () => {
    const { engine, ask } = await startConducted({ monitor: PROMOTED });
    engine.next(looping('reasoning_content'), streamOf(thinking(['The answer ', 'is 4.'])));
    const misfiled = await ask('chat');
    expect(misfiled.text).toBe('The answer is 4.');
    expect(misfiled.reasoning).not.toContain('answer');

    engine.next(looping('reasoning'), streamOf([...thinking(['One more thought.']), delta({ content: '4' })]));
    expect(await ask('chat')).toMatchObject({ text: '4', reasoning: expect.stringMatching(/One more thought\.$/) });

    engine.next({ steps: [ROLE, ...thinking(['<thi', 'nk>', ...LOOP], 'content'), HANG] }, OK);
    expect((await ask('chat', { body: { tools: undefined } })).text).toMatch(/^<think>Let me[^<]+\n<\/think>\n\nok$/);

    // This template opens the tag itself, which the first answer shows.
    engine.next(streamOf(thinking(['Hm.\n</think>\n\n4'], 'content')), looping('content'), OK);
    await ask('chat');
    expect((await ask('chat')).text).toMatch(/^Plan: [^<]+\n<\/think>\n\nok$/);
  });

  test('asks again with thinking off where the backend cannot continue, but only once promoted', async () => {
    const backends = { box: { kind: 'ollama' }, other: { kind: 'ollama' }, old: { kind: 'llamacpp' } };
    const promoted = { box: ['reasoning-loop'], old: ['reasoning-loop'] };
    const { engine, ask } = await startConducted({ backends, monitor: { promoted } });

    engine.next(streamOf([...thinking(LOOP), delta({ content: '4' })]));
    const watched = await ask('chat', { backend: 'other', body: { max_tokens: 3000 } });
    const shadow = { mode: 'shadow', action: 'ask_again', detail: { shadow_reason: 'no_continue_final_message' } };
    expect(await watched.verdicts()).toMatchObject([shadow, shadow]);
    expect(engine.requests).toHaveLength(1);

    engine.next(looping('reasoning'), OK);
    expect((await ask('chat')).text).toBe('ok');
    expect(engine.requests.at(-1).body).toMatchObject({
      reasoning_effort: 'none',
      messages: [REQUESTS.chat.messages[0], { role: 'user', content: expect.stringContaining('Plan: list src.') }],
    });

    engine.next(looping('reasoning'), { status: 400, json: { error: { message: 'No prefill while thinking' } } }, OK);
    const refused = await ask('chat', { backend: 'old' });
    expect(refused.text).toBe('ok');
    expect(engine.requests.at(-1).body).not.toHaveProperty('continue_final_message');
    expect(await refused.verdicts()).toMatchObject([{ action: 'ask_again', detail: { continuation_refused: 400 } }]);
  });

  test('the reasoning budget needs no promotion, and a cut request adds no estimate', async () => {
    const { engine, proxy, ask } = await startConducted({ monitor: { guards: { 'reasoning-loop': 'off' } } });
    engine.next(looping('reasoning'), OK);
    const got = await ask('chat', { body: { max_tokens: 3000 } });
    expect(await got.verdicts()).toMatchObject([{ task: 'D2', outcome: 'rescued', tokens_at_cut: null }]);
    expect(await proxy.rows()).toMatchObject([{ prompt_tokens: 55, completion_tokens: 1, partial: true }]);
  });
});

test('a call that loops is stopped, and the session’s next turn gets one hint, which stays at its message', async () => {
  const { engine, ask, journal } = await startConducted();
  const piece = delta({ tool_calls: [{ index: 0, function: { arguments: 'the same line again\\n'.repeat(10) } }] });
  const headers = { 'x-session-id': 'one' };
  engine.next({ steps: [ROLE, toolCall(0, 'a', 'ls', '{"dir":"'), ...Array(60).fill(piece), HANG] });
  expect(await ask('chat', { headers })).toMatchObject({ calls: [], text: expect.stringContaining('was stopped') });

  const stopped = [
    ...REQUESTS.chat.messages,
    { role: 'assistant', content: 'Stopped.' },
    { role: 'user', content: 'Again' },
  ];
  const later = [...stopped, { role: 'assistant', content: 'Done.' }, { role: 'user', content: 'More' }];
  for (const body of [{ messages: stopped, tools: undefined }, { messages: stopped }, { messages: later }]) {
    await ask('chat', { headers, body });
  }
  const [withoutTools, hinted, replayed] = engine.requests.slice(1).map(({ body }) => body.messages);
  expect(withoutTools).toEqual(stopped);
  expect(hinted[2].content).toMatch(/^Again\n\n<runtime-note>.*smaller calls/s);
  expect(replayed).toEqual([...hinted, ...later.slice(3)]);
  expect(await journal()).toMatchObject([{ task: 'A1', outcome: 'stopped' }, { decision: 'PROMPT_TAIL_NOTE' }]);
});

test('a second request that fails still leaves a well-formed end', async () => {
  const { engine, ask } = await startConducted({ monitor: PROMOTED });
  const busy = { status: 503, json: { error: { message: 'Busy' } } };
  for (const protocol of PROTOCOLS) {
    engine.next(EMPTY, busy);
    const restored = await ask(protocol);
    expect(restored, protocol).toMatchObject({ failed: false, usage: [50, 2] });
    expect(await restored.verdicts()).toMatchObject([{ outcome: 'failed' }]);

    engine.next(EMPTY, { steps: [ROLE, delta({ content: 'half' }), RESET] });
    expect((await ask(protocol)).failed).toBe(true);
    engine.next({ steps: [ROLE, ...thinking(LOOP), HANG] }, busy);
    expect((await ask(protocol)).failed).toBe(true);
  }
  expect(engine.requests).toHaveLength(18);
});

test('tries are bounded in a turn, and second requests in a session’s hour', async () => {
  const { engine, ask } = await startConducted();
  engine.script = EMPTY;
  const turns = [];
  for (const session of ['one', 'one', 'one', 'one', 'two']) {
    const got = await ask('chat', { headers: { 'x-session-id': session } });
    const { decision, detail } = (await got.verdicts()).at(-1);
    turns.push([engine.requests.splice(0).length, got.usage[0], decision, detail.limit]);
  }
  const spent = [3, 150, 'GIVE_UP', 'tries'];
  expect(turns).toEqual([spent, spent, spent, [1, 50, 'GIVE_UP', 'acts_per_session_hour'], spent]);
});

test('a second request is answered, and not continued, when the client had begun the answer', async () => {
  const { engine, ask } = await startConducted();
  engine.next(EMPTY, OK);
  await ask('messages', { body: { messages: [...REQUESTS.chat.messages, { role: 'assistant', content: 'Well,' }] } });
  expect(engine.requests.map(({ body }) => [body.continue_final_message, body.add_generation_prompt])).toEqual([
    [true, false],
    [false, true],
  ]);
});

test('the second answer names the stream when the first had no chunk', async () => {
  const { engine, ask } = await startConducted();
  engine.next({ steps: [DONE] }, OK);
  const got = await ask('chat');
  expect(got).toMatchObject({ text: 'ok', usage: [55, 1] });
  expect(got.raw.match(/"id":"c2"/g)).toHaveLength(4);
});

test('unnamed chats that open alike do not use up each other’s second requests', async () => {
  const { engine, ask } = await startConducted({ monitor: { limits: { acts_per_session_hour: 1 } } });
  const later = [...REQUESTS.chat.messages, { role: 'assistant', content: 'ok' }, { role: 'user', content: 'More.' }];
  const texts = [];
  for (const messages of [REQUESTS.chat.messages, REQUESTS.chat.messages, later, later]) {
    engine.next(EMPTY, OK);
    texts.push((await ask('chat', { headers: { 'x-session-id': '' }, body: { messages } })).text.trim());
  }
  expect(texts).toEqual(['ok', 'ok', 'ok', '']);
});

test('what a rescue does not have to change stays exact, in both directions', async () => {
  const { engine, proxy } = await startConducted();
  const odd = (fields, choice = '') => `data: {"id":"c2","choices":[{"index":0,"delta":${fields}${choice}}],"x":1}\n\n`;
  const signed = {
    index: 0,
    id: 'b',
    extra_content: { signature: 's' },
    function: { name: 'ls', arguments: "{'dir':'src'}" },
  };
  engine.next(
    { steps: [ROLE, finish('stop'), usageFrame(50, 2, { cost: 0.5, prompt_tokens_details: null }), DONE] },
    {
      steps: [
        odd('{"role":"assistant","content":"ok","reasoning_details":[1]}', ',"logprobs":{"content":[2]}'),
        odd(JSON.stringify({ tool_calls: [signed] }), ',"finish_reason":"tool_calls","native_finish_reason":"STOP"'),
        usageFrame(55, 1, { cost: 0.25, prompt_tokens_details: { cached_tokens: 48 } }),
        DONE,
      ],
    },
  );
  const head = '{"model":"m", "seed":1234567890123456789, "stream":true,"stream_options":{"include_usage":true},';
  const history = '"messages":[ {"role":"user","content":"caf\\u00e9","n":1.0}';
  const rest = `],"tools":${JSON.stringify(REQUESTS.chat.tools)},"chat_template_kwargs":{"seed":9007199254740993`;
  const answer = await (
    await proxy.post('/v1/chat/completions', `${head}${history}${rest}}}`.replace('"m"', '"box/m"'))
  ).text();

  const second = engine.requests[1].bytes.toString();
  expect(second.startsWith(`${head}${history},{"role":"user"`)).toBe(true);
  expect(second.endsWith(`${rest},"enable_thinking":false}}`)).toBe(true);
  for (const kept of ['"reasoning_details":[1]', '"logprobs":{"content":[2]}', '"x":1', '"signature":"s"', '"STOP"']) {
    expect(answer).toContain(kept);
  }
  expect(answer).toContain(
    JSON.stringify(usageOf(105, 3, { cost: 0.75, prompt_tokens_details: { cached_tokens: 48 } })),
  );
  expect(answer).not.toContain('c2');
});

test('a large image is in every request of a turn, in every protocol', async () => {
  const { engine, ask } = await startConducted();
  const data = 'QUJD'.repeat(50_000);
  const url = `data:image/png;base64,${data}`;
  const showing = (part) => [{ role: 'user', content: [part] }];
  const bodies = {
    chat: { messages: showing({ type: 'image_url', image_url: { url } }) },
    messages: { messages: showing({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }) },
    responses: { input: showing({ type: 'input_image', image_url: url }) },
  };
  for (const protocol of PROTOCOLS) {
    engine.next(EMPTY, OK);
    await ask(protocol, { body: bodies[protocol] });
    const sent = engine.requests.splice(0).map(({ body }) => body.messages[0].content[0].image_url.url === url);
    expect(sent, protocol).toEqual([true, true]);
  }
});
