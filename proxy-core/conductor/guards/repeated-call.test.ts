import { expect, test } from 'vitest';
import { called, verdictOf } from '../../testing/guards';
import repeatedCall from './repeated-call';

const user = (content) => ({ role: 'user', content });
const round = (calls, result = 'same') => [
  {
    role: 'assistant',
    tool_calls: calls.map((given) => ({ function: { name: 'bash', arguments: JSON.stringify(given) } })),
  },
  ...calls.map(() => ({ role: 'tool', content: result })),
];
const judge = (history, calls) =>
  verdictOf(
    repeatedCall,
    calls.flatMap((given, call) => called('bash', given, call)),
    { messages: [user('Go.'), ...history.flat()] },
  );

const make = { command: 'make', timeout: 120_000 };
const list = { command: 'ls' };

test.each([
  ['the same call', [round([make]), round([make])], [make]],
  ['its keys in another order', [round([make]), round([make])], ['{ "timeout": 120000, "command": "make" }']],
  ['the same pair of calls', [round([make, list]), round([make, list])], [make, list]],
  ['a reminder between', [round([make]), user('<system-reminder>x</system-reminder>'), round([make])], [make]],
  [
    'results that differ only in timing',
    [round([make], 'Wall time: 1 s\nno'), round([make], 'Wall time: 2 s\nno')],
    [make],
  ],
  [
    'a short sleep',
    [round([{ command: 'sleep 2; ls' }]), round([{ command: 'sleep 2; ls' }])],
    [{ command: 'sleep 2; ls' }],
  ],
])('objects to %s', (_, history, calls) => {
  expect(judge(history, calls)?.remedy.type).toBe('regenerate');
});

test.each([
  ['a second call', [round([make])], [make]],
  ['results that change', [round([make], 'a'), round([make], 'b')], [make]],
  ['a call between', [round([make]), round([list]), round([make])], [make]],
  ['a word from the user', [round([make]), round([make]), user('Again.')], [make]],
  ['another call', [round([make]), round([make])], [list]],
  ['an answer', [round([make]), round([make])], []],
])('passes %s', (_, history, calls) => {
  expect(judge(history, calls)).toBeUndefined();
});

test.each([{ command: 'sleep 10 && ls' }, { command: 'cd a\nsleep 1m' }, { yield_time_ms: 10_000 }, { wait: 30 }])(
  'lets %j poll',
  (poll) => {
    expect(judge([round([poll]), round([poll])], [poll])).toBeUndefined();
  },
);
