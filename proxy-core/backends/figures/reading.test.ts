import { expect, test, vi } from 'vitest';
import { skippableClock } from '../../testing/watched';
import { Reading } from './reading';

const PACE = { everyMs: 5000, keepMs: 15_000 };

test('it is read once when due, however many ask, and an old value is not shown', async () => {
  const skip = skippableClock();
  const read = vi.fn(async () => 'fresh');
  const reading = new Reading(read, PACE);
  await Promise.all([reading.refresh(), reading.refresh()]);
  await reading.refresh();
  expect([read.mock.calls.length, reading.value]).toEqual([1, 'fresh']);
  skip(15_001);
  expect(reading.value).toBeUndefined();
  await reading.refresh();
  expect([read.mock.calls.length, reading.value]).toEqual([2, 'fresh']);
});

test('failures back off 30, 60 and 120 seconds', async () => {
  const skip = skippableClock();
  let seconds = 0;
  const tried = [];
  const reading = new Reading(async () => Promise.reject(new Error(`try ${tried.push(seconds)}`)), PACE);
  for (; seconds < 400; seconds += 10, skip(10_000)) await reading.refresh();
  expect(tried).toEqual([0, 30, 90, 210, 330]);
  expect(reading).toMatchObject({ value: undefined, error: { message: 'try 5' } });
});
