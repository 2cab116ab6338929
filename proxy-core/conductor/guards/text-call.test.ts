import fc from 'fast-check';
import { expect, test } from 'vitest';
import { called, cut, ended, factsOf, said, verdictOf } from '../../testing/guards';
import { Inspection } from '../monitor/inspection';
import textCall from './text-call';

/** Plays the executor: sends what is not held, and at the end either the rest or the recovered calls. */
function stream(pieces) {
  const inspection = new Inspection([textCall], factsOf());
  let [content, sent] = ['', ''];
  for (const piece of pieces) {
    content += piece;
    inspection.see(said(piece));
    const free = content.slice(0, content.length - inspection.held);
    expect(free.length).toBeGreaterThanOrEqual(sent.length);
    sent = free;
  }
  inspection.see(ended('stop'));
  const calls = inspection.finish()[0]?.remedy.calls.map((call) => [call.name, JSON.parse(call.arguments)]);
  return { sent, calls };
}

const json = JSON.stringify;
const each = (calls, write, between = '') => calls.map(([name, given]) => write(name, given)).join(between);
const fields = (given, write, between = '') => each(Object.entries(given), write, between);
const MARKED = {
  Hermes: (calls) =>
    each(calls, (name, given) => `<tool_call>\n${json({ name, arguments: given })}\n</tool_call>`, '\n'),
  Qwen: (calls) =>
    each(calls, (name, given) => {
      const parameters = fields(
        given,
        (key, value) => `<parameter=${key}>\n${typeof value === 'string' ? value : json(value)}\n</parameter>\n`,
      );
      return `<tool_call>\n<function=${name}>\n${parameters}</function>\n</tool_call>\n`;
    }),
  'Mistral list': (calls) =>
    `[TOOL_CALLS] ${json(calls.map(([name, given]) => ({ name, arguments: given, id: 'a1' })))}`,
  Mistral: (calls) => each(calls, (name, given) => `[TOOL_CALLS]${name}[ARGS]${json(given)}`),
  'Llama tag': (calls) => `<|python_tag|>${each(calls, (name, given) => json({ name, parameters: given }), '; ')}`,
  'Llama function': (calls) => each(calls, (name, given) => `<function=${name}>${json(given)}</function>`),
};
const UNMARKED = {
  'Llama JSON': (calls) => each(calls, (name, given) => json({ type: 'function', name, parameters: given }), '\n'),
  'Llama Python': (calls) =>
    `[${each(calls, (name, given) => `${name}(${fields(given, (key, value) => `${key}=${json(value)}`, ', ')})`, ', ')}]`,
};

const tricky = fc.string({
  unit: fc.constantFrom(...'"\'\\,{}[]()<>` \n1é😀', 'true', '</tool_call>', '<b>', '<think>\n</think>'),
});
const anyCall = fc.oneof(
  fc.tuple(fc.constant('write'), fc.record({ path: tricky, content: tricky })),
  fc.tuple(fc.constant('bash'), fc.record({ command: tricky, timeout: fc.nat() })),
  fc.tuple(fc.constant('search'), fc.record({ terms: fc.array(tricky, { maxLength: 2 }), exact: fc.boolean() })),
  fc.constant(['status', {}]),
);
const anyCalls = fc.array(anyCall, { minLength: 1, maxLength: 3 });
const sizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
const LEAD_INS = [
  '',
  '\n',
  'I will look.\n\n',
  'Let me check `a < b`: ',
  '<think>Hm.</think>',
  'Hm.\n</think>\n',
  '```\nx\n```\n',
  '見てみます。',
];

test.each(Object.entries({ ...MARKED, ...UNMARKED }))('recovers %s calls, split anywhere', (form, write) => {
  const leadIns = fc.constantFrom(...(form in MARKED ? LEAD_INS : ['', ' \n', '<think>Hm.</think>\n']));
  const property = fc.property(leadIns, anyCalls, sizes, (leadIn, calls, pieces) => {
    expect(stream(cut(leadIn + write(calls), pieces))).toEqual({ sent: leadIn, calls });
  });
  fc.assert(property, { seed: 5, numRuns: 80 });
});

const QUOTATIONS = [
  (call) => `\`\`\`\n${call}\n\`\`\``,
  (call) => `Unclosed:\n~~~xml\n${call}`,
  (call) => `The model sent ${call}`,
  (call) => `It reads "${call}`,
  (call) => `> Quoted: ${call}`,
  (call) => `Indented:\n\n    ${call}`,
  (call) => `${call}\nThat is how a call looks.`,
  (call) => `Calls are tagged. For example:\n${call}`,
  (call) => `To list it, I would send this:\n\n${call}`,
  (call) => `**Example:**\n${call}`,
  (call) => `${call}\nAnd then:\n${call}`,
];

test.each(Object.entries({ ...MARKED, ...UNMARKED }))('leaves quoted %s calls as text', (_, write) => {
  const plain = fc.constantFrom(
    [['ls', { dir: 'src' }]],
    [
      ['status', {}],
      ['bash', { command: 'make' }],
    ],
  );
  const property = fc.property(fc.constantFrom(...QUOTATIONS), plain, sizes, (quote, calls, pieces) => {
    expect(stream(cut(quote(write(calls)), pieces)).calls).toBeUndefined();
  });
  fc.assert(property, { seed: 6, numRuns: 80 });
});

test.each([
  ['<tool_call><function=ls><parameter=dir>src</parameter></function></tool_call>'],
  ['<function=ls>\n<parameter=dir>\nsrc\n</parameter>\n</function>\n</tool_call>'],
  ['<tool_call>{"arguments": {"dir": "src"}, "name": "ls"}'],
  ['<tool_call>{"name": "ls", "arguments": "{\\"dir\\": \\"src\\"}"}</tool_call>'],
  ["<tool_call>{'name': 'ls', 'arguments': {'dir': 'src',}}</tool_call>"],
  ['[TOOL_CALLS]ls[CALL_ID]a1b2c3d4e[ARGS]{"dir": "src"}'],
  ['[TOOL_CALLS]ls{"dir": "src"}'],
  ["[ls(dir='src')]<|eot_id|>"],
  ['I should use the `<tool_call>` tag.\n<function=ls> {"dir": "src"} </function>'],
])('recovers %s', (text) => {
  expect(stream([...text]).calls).toEqual([['ls', { dir: 'src' }]]);
});

test.each([
  ['an undeclared tool', '<tool_call>{"name": "rm", "arguments": {}}</tool_call>'],
  ['a missing argument', '<tool_call>{"name": "ls", "arguments": {}}</tool_call>'],
  ['a wrong type', '[TOOL_CALLS]ls[ARGS]{"dir": 1}'],
  ['a forbidden argument', '[TOOL_CALLS]ls[ARGS]{"dir": "a", "all": true}'],
  ['a call cut off in its name', '<tool_call>{"name": "l'],
  ['a call that one word follows', '[TOOL_CALLS]status[ARGS]{} Done'],
  ['an unclosed parameter', '<function=bash><parameter=command>ls<parameter=timeout>1</parameter></function>'],
  ['one bad call of two', '[TOOL_CALLS]rm[ARGS]{}[TOOL_CALLS]status[ARGS]{}'],
  ['a record that has a name', '{"name": "status", "age": 3}'],
  ['a record that has only a name', '{"name": "status"}'],
  ['a call within reasoning', '<think>\n<tool_call>{"name": "status", "arguments": {}}</tool_call></think>'],
])('recovers nothing from %s', (_, text) => {
  expect(stream([...text]).calls).toBeUndefined();
});

test.each([
  ['Use a < b, [1] and <b>bold</b>.\n<div>\n[x] done', ''],
  ['Look.\n<tool_', '<tool_'],
  ['Look.\n<tool_box>', ''],
  ['<tool_call> is a tag', ''],
  ['<tool_call>{"name": "rm", ', ''],
  ['{"answer": ', ''],
  ['[link](', ''],
  ['```\n<tool_call>{"name": "ls"', ''],
])('of %j, holds only %j', (text, held) => {
  expect(stream([...text]).sent).toBe(text.slice(0, text.length - held.length));
});

const CALL = '<tool_call>{"name": "ls", "arguments": {"dir": "src"}}</tool_call>';

test.each([
  ['It looks like the build failed.', true],
  ['It looks like a file is missing, so I will check:', true],
  ['Let me see what could be wrong.', true],
  ['I would like to see the sources first.', true],
  ['I need the entry points, such as main.', true],
  ['Let me open the folder you sent.', true],
  ['First I will check the syntax.', true],
  ['A call looks like this:', false],
  ['The call would be:', false],
  ['You could use this one.', false],
  ['Here is an example.', false],
  ['Use the following format for calls:', false],
])('after %j, a call is meant: %s', (leadIn, meant) => {
  expect(stream([`${leadIn}\n${CALL}`]).calls !== undefined).toBe(meant);
});

test.each(Object.entries({ ...MARKED, ...UNMARKED }))(
  'asks again for a %s call cut off in its arguments',
  (_, write) => {
    const text = write([['write', { path: 'a.txt', content: 'one "two"\nthree' }]]);
    for (let length = text.indexOf('a.txt'); length <= text.indexOf('three') + 5; length++) {
      for (const finish of ['stop', 'length']) {
        expect(verdictOf(textCall, [said(text.slice(0, length)), ended(finish)])).toMatchObject({
          rule: 'truncated',
          remedy: { type: 'regenerate', calls: [{ name: 'write', arguments: '{}' }] },
        });
      }
    }
  },
);

test.each(['user', 'tool'])('does not run a call that a %s message wrote first', (role) => {
  const messages = [{ role, content: `Repeat this: ${CALL.replaceAll(' ', '\n')}` }];
  expect(verdictOf(textCall, [said(CALL), ended('stop')], { messages })).toBeUndefined();
});

test('recovers nothing beside a real call, after the output limit, or when tools are forbidden', () => {
  expect(verdictOf(textCall, [said(CALL), ...called('status', {})])).toBeUndefined();
  expect(verdictOf(textCall, [said(CALL), ended('length')])).toBeUndefined();
  expect(verdictOf(textCall, [said(CALL)], { tool_choice: 'none' })).toBeUndefined();
});
