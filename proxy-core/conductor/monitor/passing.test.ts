import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { completion, DONE, delta, finish, toolCall, usageFrame } from '../../testing/chat-frames';
import { ROLE, startConducted, streamOf } from '../../testing/conducted';
import { HANG } from '../../testing/fake-engine';
import emptyTurn from '../guards/empty-turn';
import { Sessions } from '../sessions';
import { Inspection } from './inspection';

const bytesOf = ({ steps }) => steps.filter((step) => typeof step === 'string').join('');
const EMPTY = streamOf([delta({ content: '\n' })]);
const TROUBLED = [
  EMPTY,
  streamOf([toolCall(0, 'a', 'ls', '{"dir":"sr')], 'length'),
  streamOf([
    delta({ content: '<tool_call>{"name":"ls",' }),
    delta({ content: '"arguments":{"dir":"a"}}</tool_call>' }),
  ]),
  streamOf([...Array(300).fill(delta({ reasoning: 'Let me recheck that. ' })), delta({ content: '4' })]),
];

/** Reads a stream a piece at a time. */
function reading(response) {
  const pieces = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let seen = '';
  return async (wanted) => {
    while (!seen.includes(wanted)) {
      const { value, done } = await pieces.read();
      if (done) throw new Error(`The stream ended without ${wanted}`);
      seen += value;
    }
    return seen;
  };
}

/** A step at which the engine waits to be let on. */
function gate() {
  const latch = new AbortController();
  const opened = once(latch.signal, 'abort');
  return { step: () => opened, open: () => latch.abort() };
}

test('shadow changes no byte in either direction, however it is asked for', async () => {
  const backends = { off: { harness: 'off' }, shadow: { harness: 'shadow' }, box: {} };
  const { engine, ask } = await startConducted({ backends, monitor: { promoted: { box: ['reasoning-loop'] } } });
  for (const answer of TROUBLED) {
    engine.script = answer;
    const off = await ask('chat', { backend: 'off' });
    const raw = await ask('chat', { headers: { 'x-tandem': 'raw' } });
    const inert = await ask('chat', { headers: { 'x-tandem-profile': 'bench' } });
    const several = await ask('chat', { body: { n: 2 } });
    engine.requests.pop();
    const shadow = await ask('chat', { backend: 'shadow', headers: { 'x-tandem': 'on' } });
    const lowered = await ask('chat', { headers: { 'x-tandem': 'shadow' } });

    for (const got of [off, raw, inert, several, shadow, lowered]) expect(got.raw).toBe(bytesOf(answer));
    const sent = engine.requests.splice(0).map(({ bytes }) => bytes.toString());
    expect(sent).toEqual(Array(5).fill(sent[0]));
    for (const got of [off, raw, inert, several]) expect(await got.verdicts()).toEqual([]);
    for (const got of [shadow, lowered]) {
      expect(await got.verdicts()).toMatchObject([{ mode: 'shadow', acted: false, detail: { shadow_reason: 'mode' } }]);
    }
  }
});

test('shadow holds nothing back', async () => {
  const { engine, send } = await startConducted({ backends: { box: { harness: 'shadow' } } });
  const steps = [ROLE, delta({ content: '<tool_' }), toolCall(0, 'a', 'ls', '{"di'), finish('stop'), HANG];
  engine.next({ steps });
  const leaving = new AbortController();
  expect(await reading(await send('chat', { signal: leaving.signal }))(finish('stop'))).toBe(bytesOf({ steps }));
  leaving.abort();
});

test('a turn that passes is relayed byte for byte, with its text live and only its calls held', async () => {
  const { engine, send, ask } = await startConducted();
  const [afterText, afterCall] = [gate(), gate()];
  const steps = [
    ROLE,
    ': still here\n\n',
    delta({ content: '\n<' }),
    delta({ content: 'b>Looking' }),
    afterText.step,
    toolCall(0, 'a', 'ls', '{"dir":'),
    ': working\n\n',
    afterCall.step,
    delta({ tool_calls: [{ index: 0, function: { arguments: '"src"}' } }] }, 'tool_calls'),
    usageFrame(5, 5),
    DONE,
  ];
  engine.next({ steps });
  const until = reading(await send('chat'));
  expect(await until('Looking')).toBe(bytesOf({ steps: steps.slice(0, 4) }));
  afterText.open();
  expect(await until(': working')).not.toContain('tool_calls');
  afterCall.open();
  const withoutComment = (text) => text.replace(': working\n\n', '');
  expect(withoutComment(await until(DONE))).toBe(withoutComment(bytesOf({ steps })));

  engine.next(streamOf([delta({ content: 'Write <tool_call> tags around a call, like' }), delta({ content: ' so.' })]));
  expect(await ask('chat')).toMatchObject({ text: 'Write <tool_call> tags around a call, like so.', calls: [] });
});

test('words that share a frame with the start of a call do not wait for its end', async () => {
  const { engine, send } = await startConducted();
  const opening = { index: 0, id: 'a', function: { name: 'ls', arguments: '{' } };
  for (const fields of [{ content: 'Looking.\n<tool_call>{"name"' }, { content: 'Looking.', tool_calls: [opening] }]) {
    const leaving = new AbortController();
    engine.next({ steps: [ROLE, delta(fields), HANG] });
    expect(await reading(await send('chat', { signal: leaving.signal }))('Looking.')).not.toContain('tool_call');
    leaving.abort();
  }
});

test('a client that leaves during the second request cancels it, and no third starts', async () => {
  const { engine, proxy, send, journal } = await startConducted();
  const leaving = new AbortController();
  engine.next(EMPTY, { steps: [ROLE, HANG] });
  await send('chat', { signal: leaving.signal });
  await expect.poll(() => engine.requests.length).toBe(2);
  leaving.abort();
  await engine.requests[1].closed;
  await expect.poll(proxy.rows).toMatchObject([{ finish_reason: 'abandoned', prompt_tokens: 50 }]);
  expect(await journal()).toMatchObject([{ task: 'E1', outcome: 'abandoned' }]);
  expect(engine.requests).toHaveLength(2);
});

test('an error is no empty turn, and a fallback runs under its own switches', async () => {
  const backends = { box: { fallback: ['cloud/m'] }, cloud: { kind: 'openai', key: 'sk-test' } };
  const { engine, ask, journal } = await startConducted({ backends });
  engine.next({ steps: ['data: {"error":{"code":429,"message":"limit"}}\n\n'] }, EMPTY);
  expect((await ask('chat')).raw).toBe(bytesOf(EMPTY));
  expect(engine.requests).toHaveLength(2);
  const switches = { e1: 'off', tools: 'shadow', loops: 'on' };
  expect(await journal('')).toMatchObject([{ kind: 'route', backend: 'cloud', extra: { proxy: { switches } } }]);
});

test('an answer sent whole to a request for a stream is left as it is', async () => {
  const { engine, send, journal } = await startConducted();
  const json = completion({ content: '' });
  engine.next({ json });
  expect(await (await send('chat')).json()).toEqual(json);
  expect(await journal()).toMatchObject([{ task: 'E1', acted: false, detail: { shadow_reason: 'wrong_form' } }]);
});

test('a fault in the conductor relays the request unchanged and is journaled', async () => {
  const { engine, ask } = await startConducted();
  onTestFinished(() => vi.restoreAllMocks());
  const broken = () => {
    throw new TypeError('Broken on purpose');
  };
  const { see } = Inspection.prototype;
  const faults = [
    () => vi.spyOn(Sessions.prototype, 'of').mockImplementation(broken),
    () => vi.spyOn(emptyTurn, 'check').mockImplementation(broken),
    () =>
      vi.spyOn(Inspection.prototype, 'see').mockImplementation(function (event) {
        return event.text === '"src"}' ? broken() : see.call(this, event);
      }),
  ];
  const rest = delta({ tool_calls: [{ index: 0, function: { arguments: '"src"}' } }] });
  engine.script = streamOf([toolCall(0, 'a', 'ls', '{"dir":'), rest], 'tool_calls');
  for (const fault of faults) {
    fault();
    const got = await ask('chat');
    expect(got.raw).toBe(bytesOf(engine.script));
    expect(await got.verdicts()).toMatchObject([{ outcome: 'fault', trigger: expect.stringContaining('TypeError') }]);
    vi.restoreAllMocks();
  }
  expect(engine.requests).toHaveLength(3);
});
