import { afterEach, expect, test, vi } from 'vitest';
import { LiveEvents } from './live-events';

afterEach(() => vi.useRealTimers());

/** When the events come, for changes at the given times. */
function eventTimes(topic, changeTimes) {
  vi.useFakeTimers({ now: 0 });
  const events = new LiveEvents();
  const times = [];
  // The fake clock runs an immediate that a timer has set a millisecond later.
  events.subscribe(() => times.push(Math.floor(Date.now() / 10) * 10));
  for (const time of changeTimes) setTimeout(() => events.changed(topic), time);
  vi.runAllTimers();
  return times;
}

const every = (ms, until) => Array.from({ length: until / ms + 1 }, (_, index) => index * ms);

test('steady traffic is announced ever more slowly, its last change included', () => {
  expect(eventTimes('usage', every(20, 6000))).toEqual([0, 250, 750, 1750, 3750, 5750, 7750]);
  expect(eventTimes('usage', every(700, 4200))).toEqual([0, 700, 1400, 2400, 4400]);
});

test('after a lull, a change is announced at once again', () => {
  expect(eventTimes('usage', [...every(20, 2000), 9000, 9010]).slice(-2)).toEqual([9000, 9250]);
});

test('a change to the configuration never waits long', () => {
  expect(eventTimes('config', every(20, 900))).toEqual([0, 250, 500, 750, 1000]);
});
