import fc from 'fast-check';
import { expect, test } from 'vitest';
import { called, cut, ended, factsOf, said, thought } from '../../testing/guards';
import { GUARDS } from '../all-guards';
import { Inspection } from './inspection';

function inspect(events, options?) {
  const inspection = new Inspection(GUARDS, factsOf(), options);
  const verdicts = [...events.flatMap((event) => inspection.see(event)), ...inspection.finish()];
  return Object.assign(inspection, { verdicts, fired: verdicts.map(({ guard }) => guard.id) });
}

const CONTENTS = [
  ['<think>a < b</think>Yes', 'a < b', 'Yes', false],
  ['\n<think></think>Yes', '', '\nYes', false],
  ['<think>cut off </thi', 'cut off </thi', '', false],
  ['opened for me\n</think>Yes', 'opened for me\n', 'Yes', true],
  ['</think>Yes', '', 'Yes', true],
  ['<think>a</think>End with </think>.', 'a', 'End with </think>.', false],
  ['Write `</think>` last.', '', 'Write `</think>` last.', false],
  ['The </think> tag ends it.', '', 'The </think> tag ends it.', false],
  ['Like so:\n<think>\nplan\n</think>\nanswer', '', 'Like so:\n<think>\nplan\n</think>\nanswer', false],
  ['<thinker> <', '', '<thinker> <', false],
];

test.each(CONTENTS)('splits %j the same way wherever frames end', (content, reasoning, text, templateOpened) => {
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }), (sizes) => {
    const inspection = inspect(cut(content, sizes).map(said));
    expect(inspection.answer).toMatchObject({ reasoning, text });
    expect(inspection.templateOpened).toBe(templateOpened);
  });
  fc.assert(property, { seed: 2, numRuns: 40 });
});

test('watches leading text as reasoning once the template is known to open the tag', () => {
  const inspection = new Inspection(GUARDS, factsOf(), { thinkOpen: true });
  expect(inspection.see(said('Let me recheck that. '.repeat(300)))).toMatchObject([{ guard: { task: 'D1' } }]);
  expect(inspection.thinking).toBe(true);
  inspection.see(said('</think>'));
  expect(inspection.thinking).toBe(false);
});

test('takes text for an answer when the tag that was expected never closes', () => {
  const { answer, fired } = inspect([said('Hello.'), ended('stop')], { thinkOpen: true });
  expect(answer).toMatchObject({ reasoning: '', text: 'Hello.' });
  expect(fired).toEqual([]);
});

test('expects no open tag from a backend that has a reasoning field', () => {
  const { answer } = inspect([thought('Hm.'), said('Hello.'), ended('length')], { thinkOpen: true });
  expect(answer).toMatchObject({ reasoning: 'Hm.', text: 'Hello.' });
});

test('gives each watcher one verdict, and keeps a bounded part of endless reasoning', () => {
  const { fired, answer } = inspect([...Array(1000).fill(thought('!'.repeat(1000))), ended('length')]);
  expect(fired).toEqual(['reasoning-loop', 'reasoning-budget']);
  expect(answer.reasoning.length).toBeLessThan(300_000);
});

test('judges a call after its repair', () => {
  const written = '<tool_call>{"name":"bash","arguments":{"command":"git push"}}</tool_call>';
  expect(inspect([said(written), ended('stop')]).fired).toEqual(['text-call', 'risky-action']);
  expect(inspect([...called('ls', "{'path': 'a',}"), ended('stop')]).fired).toEqual([
    'broken-arguments',
    'argument-schema',
  ]);
});

test('finds nothing in a sound turn whose calls interleave', () => {
  const [first, second] = [called('ls', '{"dir":'), called('status', '{}', 1)];
  const rest = { type: 'tool_arguments', call: 0, text: '"src"}' };
  const { answer, fired } = inspect([
    thought('Look.'),
    said('Looking.'),
    ...first,
    ...second,
    rest,
    ended('tool_calls'),
  ]);
  expect(answer.calls.map((call) => call.arguments)).toEqual(['{"dir":"src"}', '{}']);
  expect(fired).toEqual([]);
});
