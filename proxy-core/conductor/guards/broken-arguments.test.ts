import fc from 'fast-check';
import { expect, test } from 'vitest';
import { called, ended, verdictOf } from '../../testing/guards';
import brokenArguments from './broken-arguments';

const judge = (name, text, finish = 'tool_calls') => verdictOf(brokenArguments, [...called(name, text), ended(finish)]);

test.each([
  ['search', '{"terms": ["a", "b",],}', '{"terms":["a","b"]}'],
  ['search', "{'exact': True, 'options': None}", '{"exact":true,"options":null}'],
  ['write', `{'path': 'it\\'s', 'content': 'say "True",}'}`, `{"path":"it's","content":"say \\"True\\",}"}`],
  ['write', '{path: "a", content: "one\n\ttwo"}', '{"path":"a","content":"one\\n\\ttwo"}'],
  ['search', '{"options": 12345678901234567890,}', '{"options":12345678901234567890}'],
  ['ls', '"{\\"dir\\": \\"src\\"}"', '{"dir": "src"}'],
  ['ls', '{"dir": "src"', '{"dir": "src"}'],
  ['status', '', '{}'],
])('repairs %s %s', (name, text, repaired) => {
  expect(judge(name, text).remedy).toEqual({
    type: 'repair',
    text: '',
    calls: [{ id: 'call_0', name, arguments: repaired }],
  });
});

test.each([
  ['write', '{"path": "a", "content": "half a fi', 'truncated'],
  ['write', '{"path": "a"', 'truncated'],
  ['bash', '{"command": "make"', 'truncated'],
  ['bash', '{"command": "make", "timeout": 12', 'truncated'],
  ['ls', '{"dir": "src",', 'truncated'],
  ['search', '{"exact": true, "options": 1, "terms": ["a"', 'truncated'],
  ['ls', '', 'unparseable'],
  ['ls', '["src"]', 'unparseable'],
  ['ls', '{"dir": "a"}{"dir": "b"}', 'unparseable'],
  ['ls', '{"dir": "C:\\Users"}', 'unparseable'],
  ['ls', '{"dir": "say "hi" now"}', 'unparseable'],
  ['ls', "{'dir': 'a\\/b'}", 'unparseable'],
  ['ls', '{"dir": src}', 'unparseable'],
  ['search', '{"options": 1 2,}', 'unparseable'],
  ['search', '{"terms": [,]}', 'unparseable'],
])('asks again for %s %s', (name, text, rule) => {
  expect(judge(name, text)).toMatchObject({ rule, remedy: { type: 'regenerate', calls: [{ arguments: '{}' }] } });
});

test('closes nothing when the output limit ended the call', () => {
  expect(judge('ls', '{"dir": "src"', 'length').rule).toBe('truncated');
  expect(judge('status', '', 'length').rule).toBe('truncated');
});

test('answers every call when one must be sent again', () => {
  const { calls } = verdictOf(brokenArguments, [...called('ls', { dir: 'a' }), ...called('ls', '{"d', 1)]).remedy;
  expect(calls).toMatchObject([
    { id: 'call_0', arguments: '{"dir":"a"}', result: expect.stringContaining('another call') },
    { id: 'call_1', arguments: '{}', result: expect.stringContaining('stop before their end') },
  ]);
});

test('leaves the input of a free-form tool alone', () => {
  const tools = [{ type: 'custom', custom: { name: 'patch' } }];
  expect(verdictOf(brokenArguments, called('patch', '*** Begin Patch'), { tools })).toBeUndefined();
});

const tricky = fc.string({ unit: fc.constantFrom(...'"\'\\/,:{}[] \né😀', 'True', 'None', ',}', 'n') });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    tricky,
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('object'),
  ),
  object: fc.dictionary(tricky, tie('value'), { maxKeys: 3, noNullPrototype: true }),
}));
const habits = fc.record({ python: fc.boolean(), commas: fc.boolean(), rawLines: fc.boolean() });

function sloppy(value, habit) {
  const list = (items) => items.join(', ') + (habit.commas && items.length > 0 ? ',' : '');
  if (Array.isArray(value)) return `[${list(value.map((item) => sloppy(item, habit)))}]`;
  if (typeof value === 'string') {
    const quote = habit.python ? "'" : '"';
    const escaped = value.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`);
    return quote + (habit.rawLines ? escaped : escaped.replaceAll('\n', '\\n')) + quote;
  }
  if (typeof value !== 'object' || !value)
    return (habit.python && { true: 'True', false: 'False', null: 'None' }[value]) || `${value}`;
  return `{${list(Object.entries(value).map((entry) => entry.map((part) => sloppy(part, habit)).join(': ')))}}`;
}

test('a repair gives back exactly the value that was meant', () => {
  const property = fc.property(object, habits, (value, habit) => {
    const text = sloppy(value, habit);
    expect(JSON.parse(judge('search', text)?.remedy.calls[0].arguments ?? text)).toEqual(value);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test('a call cut at any character is asked for again, unless only its last brace is missing', () => {
  const property = fc.property(tricky, tricky, habits, (path, content, habit) => {
    const text = sloppy({ path, content }, { ...habit, commas: false });
    for (let length = 0; length < text.length - 1; length++) {
      expect(judge('write', text.slice(0, length)).remedy.type).toBe('regenerate');
    }
    expect(JSON.parse(judge('write', text.slice(0, -1)).remedy.calls[0].arguments)).toEqual({ path, content });
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});
