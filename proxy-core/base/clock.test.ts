import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Alarm, Clock } from './clock';

test('each alarm rings once, at the time that it was last set for, unless it was cleared', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const step = fc.tuple(fc.nat(4), fc.option(fc.integer({ min: 1, max: 6 }), { freq: 3 }));
  const agrees = fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
    const clock = new Clock();
    const due = new Map();
    let rung = [];
    const alarms = Array.from({ length: 5 }, (_, id) => new Alarm(() => rung.push(id)));
    for (const [id, afterMs] of [...steps, ...Array(6).fill([])]) {
      if (afterMs) {
        clock.set(alarms[id], performance.now() + afterMs);
        due.set(id, performance.now() + afterMs);
      } else if (due.delete(id)) clock.clear(alarms[id]);
      vi.advanceTimersByTime(1);
      await nextTurn();
      const expected = [...due.keys()].filter((each) => due.get(each) === performance.now() && due.delete(each));
      expect(rung.sort()).toEqual(expected.sort());
      rung = [];
    }
  });
  await fc.assert(agrees, { seed: 1, numRuns: 100 });
});
