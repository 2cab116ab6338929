import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PLAIN_DIALECT } from '../../backends/kinds/kind';
import { History } from './history';

const IMAGE = { type: 'image_url', image_url: { url: 'data:,' } };

function messagesOf(steps, dialect = {}) {
  const history = new History({ ...PLAIN_DIALECT, ...dialect });
  for (const [method, ...args] of steps) history[method](...args);
  return history.messages();
}

const call = (id) => ['call', id, 'sh', '{}'];
const text = fc.constantFrom('', 'a', 'b');
const parts = fc.array(fc.oneof(text, fc.constant(IMAGE)), { maxLength: 2 });
const id = fc.constantFrom('', 'x', 'y', 'call_1');
const steps = fc.array(
  fc.oneof(
    fc.tuple(fc.constantFrom('system', 'user'), parts),
    fc.tuple(fc.constantFrom('assistant', 'reasoning'), text),
    id.map(call),
    fc.tuple(fc.constant('result'), id, parts),
  ),
  { maxLength: 14, size: 'max' },
);

test('any history comes out valid for a strict backend', () => {
  fc.assert(
    fc.property(steps, (given) => {
      const messages = messagesOf(given, { requiresReasoning: true });
      expect(messages.map(({ role }) => role[0]).join('')).toMatch(/^s?u?(a(t+u?|u))*a?$/);
      const ids = messages.flatMap((message) => message.tool_calls ?? []).map((made) => made.id);
      expect(new Set(ids.filter(Boolean)).size).toBe(given.filter(([method]) => method === 'call').length);
      expect(messages.filter(({ role }) => role === 'tool')).toHaveLength(ids.length);
      messages.forEach((message, index) => {
        if (message.role !== 'assistant') return;
        expect(message.content ?? message.tool_calls).toBeTruthy();
        expect(message.reasoning_content).toBeTypeOf('string');
        const called = (message.tool_calls ?? []).map((made) => made.id);
        expect(messages.slice(index + 1, index + 1 + called.length).map((next) => next.tool_call_id)).toEqual(called);
      });
    }),
    { seed: 2, numRuns: 400 },
  );
});

test('a further turn leaves the bytes of the earlier ones alone', () => {
  fc.assert(
    fc.property(steps, text, parts, (before, reasoning, result) => {
      const asked = [...before, ['user', ['go on']]];
      const turn = [['reasoning', reasoning], call('fresh'), ['result', 'fresh', result], ['system', ['note']]];
      const prefix = JSON.stringify(messagesOf(asked)).slice(0, -1);
      expect(JSON.stringify(messagesOf([...asked, ...turn])).slice(0, prefix.length)).toBe(prefix);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('results follow the order of their calls, ahead of what the user said meanwhile', () => {
  const given = [call('x'), call('y'), call('z'), ['user', ['wait']], ['result', 'y', ['Y']], ['result', 'x', ['X']]];
  expect(messagesOf(given).slice(1)).toEqual([
    { role: 'tool', tool_call_id: 'x', content: 'X' },
    { role: 'tool', tool_call_id: 'y', content: 'Y' },
    { role: 'tool', tool_call_id: 'z', content: 'This call returned no result.' },
    { role: 'user', content: 'wait' },
  ]);
});

test('a reused id pairs each result with its own call', () => {
  const result = (content) => ['result', 'x', [content]];
  const messages = messagesOf([call('x'), ['user', ['stop']], call('x'), call('x'), result('1'), result('2')]);
  expect(messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
    'This call returned no result.',
    '1',
    '2',
  ]);
});

test('a result without a call is kept as text', () => {
  expect(messagesOf([['result', 'gone', ['42']]])).toEqual([
    { role: 'user', content: 'Result of the tool call gone:\n\n42' },
  ]);
});

test('an id that is too long for the backend is replaced on both sides', () => {
  const long = 'x'.repeat(41);
  expect(messagesOf([call(long), ['result', long, ['ok']]], { maxCallIdLength: 40 })).toMatchObject([
    { tool_calls: [{ id: 'call_0' }] },
    { tool_call_id: 'call_0', content: 'ok' },
  ]);
});
