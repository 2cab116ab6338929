import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { payloadsOf, sdkClientsReading } from '../../testing/sdk-clients';
import { translated } from '../../testing/translated';
import { translateMessages } from '../messages/translate';
import { translateResponses } from '../responses/translate';

const ASK = { model: 'm', max_tokens: 9, messages: [{ role: 'user', content: 'hi' }] };
const messages = translated(translateMessages, ASK);
const responses = translated(translateResponses, { model: 'm', input: 'hi' });
const FAILURE = { status: 502, code: 'upstream_error', message: 'Gone.' };
const HEARTBEAT = { type: 'heartbeat' };

const begin = (call, id = `id${call}`) => ({ type: 'tool_call', call, id, name: `tool${call}` });
const piece = (call, text) => ({ type: 'tool_arguments', call, text });
const typesOf = (stream) => payloadsOf(stream).map(({ type }) => type);

function encode(translation, events, failure) {
  const encoder = translation.streamEncoder();
  const frames = events.map((event) => (event === HEARTBEAT ? encoder.heartbeat() : encoder.push(event)));
  return frames.join('') + encoder.end(failure);
}

const ARGUMENTS = ['', '{}', '{"a":{"b":"}"},"c":[1]}', ' {"é":"\\"😀"}', '{"cut":"of'];
const calls = fc.array(fc.tuple(fc.constantFrom('', 'same', 'fn.x:0', 'own'), fc.constantFrom(...ARGUMENTS)), {
  maxLength: 4,
});
const others = fc.array(
  fc.oneof(
    fc.record({ type: fc.constantFrom('text', 'reasoning'), text: fc.constantFrom('a', '\n', '}', '€"') }),
    fc.record({ type: fc.constant('finish'), reason: fc.constantFrom('stop', 'length', 'tool_calls') }),
    fc.constantFrom(HEARTBEAT, { type: 'other_output' }),
  ),
  { maxLength: 8 },
);

/** Any interleaving that keeps the events of each call in their order. */
const answers = fc.tuple(calls, others, fc.infiniteStream(fc.nat())).map(([made, rest, picks]) => {
  const split = (args) => args.match(/.{1,4}/g) ?? [];
  const lanes = made.map(([id, args], call) => [begin(call, id), ...split(args).map((text) => piece(call, text))]);
  lanes.push([...rest]);
  const events = [];
  for (let left = lanes.filter((lane) => lane.length); left.length; left = left.filter((lane) => lane.length)) {
    events.push(left[picks.next().value % left.length].shift());
  }
  const joined = (type) => events.flatMap((event) => (event.type === type ? event.text : [])).join('');
  const inOrder = events.filter(({ type }) => type === 'tool_call');
  return {
    events,
    text: joined('text'),
    reasoning: joined('reasoning'),
    calls: inOrder.map(({ call, name }) => ({ name, args: made[call][1] })),
    cut: events.findLast(({ type }) => type === 'finish')?.reason === 'length',
  };
});

const MESSAGES_ORDER = /^message_start( content_block_start( content_block_delta)* content_block_stop)*/;
const RESPONSES_ORDER = new RegExp(
  '^created( output_item.added' +
    '( content_part.added( (?<part>output_text|reasoning_text).delta)+ \\k<part>.done content_part.done' +
    '|( function_call_arguments.delta)* function_call_arguments.done) output_item.done)*',
);

/** What is left of a stream's event names after its well-formed blocks. */
function tailOf(stream, order) {
  const names = typesOf(stream).map((type) => type.replace('response.', ''));
  const spoken = names.filter((name) => !['ping', 'keepalive', 'in_progress'].includes(name)).join(' ');
  expect(spoken).toMatch(order);
  return spoken.replace(order, '').trim();
}

describe('for any order of events', () => {
  test('Messages has one block at a time and loses nothing', async () => {
    const property = fc.asyncProperty(answers, async ({ events, text, reasoning, calls, cut }) => {
      const stream = encode(messages, events);
      expect(tailOf(stream, MESSAGES_ORDER)).toBe('message_delta message_stop');
      const message = await sdkClientsReading(stream).anthropic.messages.stream(ASK).finalMessage();
      expect(message.content.map((block) => block.text ?? '').join('')).toBe(text);
      expect(message.content.map((block) => block.thinking ?? '').join('')).toBe(reasoning);
      const argsOf = (index) =>
        payloadsOf(stream).flatMap((event) => (event.index === index && event.delta?.partial_json) || []);
      const uses = message.content.flatMap((block, index) => (block.type === 'tool_use' ? { ...block, index } : []));
      expect(uses.map(({ name, index }) => ({ name, args: argsOf(index).join('') }))).toEqual(calls);
      expect(new Set(uses.map(({ id }) => id).filter((id) => /^[\w-]+$/.test(id))).size).toBe(calls.length);
      expect(message.stop_reason).toBe(cut ? 'max_tokens' : calls.length ? 'tool_use' : 'end_turn');

      const whole = JSON.parse(messages.encodeWhole(events));
      const gist = ({ type, text, thinking, name }) => [type, text, thinking, name];
      expect(whole.content.map(gist)).toEqual(message.content.map(gist));
      expect(whole.stop_reason).toBe(message.stop_reason);
    });
    await fc.assert(property, { seed: 4, numRuns: 150 });
  });

  test('Responses has one item at a time and loses nothing', async () => {
    const property = fc.asyncProperty(answers, async ({ events, text, reasoning, calls, cut }) => {
      const stream = encode(responses, events);
      expect(tailOf(stream, RESPONSES_ORDER)).toBe(cut ? 'incomplete' : 'completed');
      const payloads = payloadsOf(stream);
      expect(payloads.map((event) => event.sequence_number)).toEqual(payloads.map((_, index) => index));
      const streamed = await sdkClientsReading(stream).openai.responses.stream({ input: '' }).finalResponse();
      const done = payloads.filter(({ type }) => type === 'response.output_item.done').map(({ item }) => item);
      expect(streamed.output).toMatchObject(done);
      done.forEach((item, index) => {
        const deltas = payloads.filter((event) => event.item_id === item.id && event.output_index === index);
        expect(deltas.map((event) => event.delta ?? '').join('')).toBe(item.arguments ?? item.content[0].text);
      });

      for (const { output } of [streamed, JSON.parse(responses.encodeWhole(events))]) {
        const items = (type) => output.filter((item) => item.type === type);
        const joined = (type) => items(type).reduce((all, item) => all + item.content[0].text, '');
        expect([joined('message'), joined('reasoning')]).toEqual([text, reasoning]);
        expect(items('function_call').map((item) => ({ name: item.name, args: item.arguments }))).toEqual(
          calls.map(({ name, args }) => ({ name, args: args || (cut ? '' : '{}') })),
        );
        expect(new Set(items('function_call').map((item) => item.call_id)).size).toBe(calls.length);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });

  test('a failure at any point ends the stream and completes no unfinished call', () => {
    const property = fc.property(answers, fc.nat(), ({ events }, at) => {
      const sent = events.slice(0, at % (events.length + 1));
      expect(tailOf(encode(messages, sent, FAILURE), MESSAGES_ORDER)).toMatch(/^(\w+_start( \w+_delta)* )?error$/);
      const stream = encode(responses, sent, FAILURE);
      expect(tailOf(stream, RESPONSES_ORDER)).toMatch(/^(\S+\.(added|delta) )*failed$/);
      const { response } = payloadsOf(stream).at(-1);
      expect(response.error).toEqual({ code: 'upstream_error', message: 'Gone.' });
      for (const item of response.output) expect(JSON.parse(item.arguments ?? '{}')).toBeTypeOf('object');
    });
    fc.assert(property, { seed: 6, numRuns: 150 });
  });
});

test('output goes out as it comes, and an interleaved call as soon as the one before it is whole', () => {
  const encoder = messages.streamEncoder();
  const sent = (event) => typesOf(encoder.push(event)).map((type) => type.replace('content_block_', ''));
  expect(sent({ type: 'text', text: 'Hi' })).toEqual(['message_start', 'start', 'delta']);
  expect(sent(begin(0))).toEqual(['stop', 'start']);
  expect(sent(piece(0, '{"a":"}'))).toEqual(['delta']);
  expect(sent(begin(1))).toEqual([]);
  expect(sent(piece(1, '{"b"'))).toEqual([]);
  expect(sent(piece(0, '"}'))).toEqual(['delta', 'stop', 'start', 'delta']);
  expect(sent(piece(1, ':2}'))).toEqual(['delta']);
  expect(sent(begin(2))).toEqual(['stop', 'start']);
});

test('more arguments for a call that was closed are an error, unless they are blank', () => {
  const ending = (late) => typesOf(encode(messages, [begin(0), piece(0, '{}'), begin(1), piece(0, late)])).at(-1);
  expect(ending('\n')).toBe('message_stop');
  expect(ending('{"a":1}')).toBe('error');
});

test("a call keeps the backend's id unless the history has used it", () => {
  const input = [{ type: 'function_call', call_id: 'call_0', name: 'sh', arguments: '{}' }];
  const whole = translated(translateResponses, { input }).encodeWhole([begin(0, 'call_0'), begin(1, 'call_1')]);
  expect(JSON.parse(whole).output.map((item) => item.call_id)).toEqual([
    expect.stringMatching(/^call_\w{32}$/),
    'call_1',
  ]);
});
