import { expect, test } from 'vitest';
import { called, ended, said, thought, verdictOf } from '../../testing/guards';
import emptyTurn from './empty-turn';

test.each([
  ['white space', [said('\n'), ended('stop')], 'blank'],
  ['no finish', [], 'blank'],
  ['a finish that promises calls', [ended('tool_calls')], 'blank'],
  ['reasoning alone', [thought('I should list it.'), ended('stop')], 'reasoning_only'],
  ['reasoning in tags', [said('<think>Hm.</think>\n'), ended('stop')], 'reasoning_only'],
  ['reasoning that the template opened', [said('Hm.\n</think>\n'), ended('stop')], 'reasoning_only'],
])('asks again after %s', (_, events, rule) => {
  expect(verdictOf(emptyTurn, events)).toMatchObject({ rule, remedy: { type: 'continue' } });
});

test.each([
  ['text', [said('ok'), ended('stop')], {}],
  ['a call', [...called('status', {}), ended('stop')], {}],
  ['audio', [{ type: 'other_output' }, ended('stop')], {}],
  ['the output limit', [thought('Hm'), ended('length')], {}],
  ['a filter', [ended('content_filter')], {}],
  ['a request without tools', [ended('stop')], { tools: [] }],
  ['a request that forbids tools', [ended('stop')], { tool_choice: 'none' }],
])('does not after %s', (_, events, request) => {
  expect(verdictOf(emptyTurn, events, request)).toBeUndefined();
});
