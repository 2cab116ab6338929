import { expect, test } from 'vitest';
import { called, verdictOf } from '../../testing/guards';
import argumentSchema from './argument-schema';

test.each([
  ['Bash', { command: 'ls' }, 'unknown_tool', 'nearest name among your tools is bash'],
  ['write', { path: 'a' }, 'missing_argument', 'lacks content'],
  ['bash', { command: 'ls', timeout: '5' }, 'wrong_type', 'timeout must be of type integer'],
  ['bash', { command: 'ls', timeout: 0.5 }, 'wrong_type', 'timeout must be of type integer'],
  ['search', { terms: 'a' }, 'wrong_type', 'terms must be of type array'],
])('objects to %s %j', (name, given, rule, told) => {
  const remedy = { type: 'regenerate', calls: [{ result: expect.stringContaining(told) }] };
  expect(verdictOf(argumentSchema, called(name, given))).toMatchObject({ rule, remedy });
});

test.each([
  ['bash', { command: '' }],
  ['bash', { command: 'ls', note: 'extra' }],
  ['search', { options: null }],
  ['ls', '{"broken'],
])('passes %s %j', (name, given) => {
  expect(verdictOf(argumentSchema, called(name, given))).toBeUndefined();
});

test('accepts any of several types', () => {
  const parameters = { properties: { limit: { type: ['integer', 'null'] } } };
  const tools = [{ type: 'function', function: { name: 'top', parameters } }];
  expect(verdictOf(argumentSchema, called('top', { limit: null }), { tools })).toBeUndefined();
  expect(verdictOf(argumentSchema, called('top', { limit: 'x' }), { tools })?.evidence).toContain('integer or null');
});
