import { expect, test } from 'vitest';
import { called, cut, dice, prose, verdictOf } from '../../testing/guards';
import argumentLoop from './argument-loop';

const pieces = (text, size, call = 0) =>
  cut(text, [size]).map((piece) => ({ type: 'tool_arguments', call, text: piece }));
const judge = (text, size = 50, request?) =>
  verdictOf(argumentLoop, [...called('write', ''), ...pieces(text, size)], request);

const roll = dice(1);
const row = '<tr><td class="cell">nothing to report</td><td class="cell">nothing to add</td></tr>'.repeat(2);
const rows = Array.from({ length: 900 }, () => `${row}${roll(1000)}`).join('');

test.each([
  ['one character', `${prose(100)}${' '.repeat(4000)}`, 'short_unit'],
  ['a line', prose(100) + 'import os\\n'.repeat(400), 'short_unit'],
  ['a block', prose(800) + prose(200, 2).repeat(4), 'long_unit'],
  ['a block of 8,000 characters', prose(1500, 2).repeat(4), 'long_unit'],
  ['rows that hardly differ, without end', rows, 'runaway'],
])('stops %s, however frames cut it', (_, text, rule) => {
  const verdict = judge(text);
  expect(verdict).toMatchObject({ rule, remedy: { type: 'stop', hint: expect.stringContaining('write') } });
  expect(judge(text, text.length)).toEqual(verdict);
  expect(judge(text, 7)).toEqual(verdict);
});

test.each([
  ['a long file', prose(40_000)],
  ['a block that stands twice', prose(800) + prose(400, 2).repeat(2) + prose(100, 3)],
  ['some padding', prose(800) + '0, '.repeat(1000) + prose(100, 3)],
  ['repetition in a small call', prose(100).repeat(5)],
])('lets %s pass', (_, text) => {
  expect(judge(text)).toBeUndefined();
});

test('lets a long dull file pass when the model was shown one like it', () => {
  expect(judge(rows, 500, { messages: [{ role: 'tool', content: rows.slice(0, 60_000) }] })).toBeUndefined();
});

test('judges each call alone', () => {
  const calls = [0, 1, 2, 3, 4, 5].flatMap((call) => called('write', prose(300), call));
  expect(verdictOf(argumentLoop, calls)).toBeUndefined();
});
