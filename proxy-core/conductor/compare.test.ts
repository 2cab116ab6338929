import { expect, test } from 'vitest';
import { monitorSchema } from '../contract/conductor';
import { compareRow, wilsonInterval } from './compare';

test.each([
  [27, 30, 0.7438, 0.9654],
  [10, 10, 0.7225, 1],
  [0, 10, 0, 0.2775],
])('the interval of %i in %i', (right, labelled, low, high) => {
  expect(wilsonInterval(right, labelled)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test.each([
  [27, 30, 'shadow', true],
  [29, 29, 'shadow', false],
  [35, 39, 'shadow', false],
  [30, 30, 'on', false],
])('%i right of %i in %s is promotable: %s', (right, labelled, mode, promotable) => {
  const tally = { backend: 'box', guard: 'reasoning-loop', mode, right, labelled };
  expect(compareRow(tally, monitorSchema.parse({})).promotable).toBe(promotable);
});
