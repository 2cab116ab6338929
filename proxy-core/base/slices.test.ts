import { expect, test } from 'vitest';
import { resultOf } from './slices';

test('other work runs between long steps, and a step that throws rejects', async () => {
  const order = [];
  function* steps(fails) {
    setImmediate(() => order.push('other'));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    order.push('first');
    yield;
    order.push('second');
    if (fails) throw new Error('Too deep');
    return 'done';
  }
  expect(await resultOf(steps(false))).toBe('done');
  expect(order).toEqual(['first', 'other', 'second']);
  await expect(resultOf(steps(true))).rejects.toThrow('Too deep');
});
