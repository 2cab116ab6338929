import { afterEach, expect, test, vi } from 'vitest';
import { TrayFeed } from './tray-feed';

afterEach(() => vi.useRealTimers());

/** Each answer holds the number of its call. */
function countingFeed() {
  const paths = [];
  const shown = [];
  const api = async ({ path }) => {
    const call = paths.push(path);
    return { ok: true, json: async () => ({ call }) };
  };
  return { paths, shown, feed: new TrayFeed(api, (state) => shown.push(state)) };
}

test('an idle tray reads nothing until local midnight', async () => {
  vi.useFakeTimers({ now: new Date(2027, 0, 4, 9) });
  const { feed, paths, shown } = countingFeed();
  feed.refresh();
  await vi.advanceTimersByTimeAsync(15 * 3_600_000 - 1);
  expect(paths).toHaveLength(3);
  await vi.advanceTimersByTimeAsync(1);
  expect(shown.map(({ today }) => today.call)).toEqual([3, 6]);
});

test('changes during a read make one more read, of what they touched', async () => {
  vi.useFakeTimers({ now: new Date(2027, 0, 4, 9) });
  const { feed, paths, shown } = countingFeed();
  feed.refresh();
  for (const topic of ['running', 'journal', 'running', 'running']) feed.changed(topic);
  await vi.advanceTimersByTimeAsync(0);
  expect(paths.slice(3)).toEqual(['/v1/status']);
  expect(shown.at(-1)).toEqual({ status: { call: 4 }, config: { call: 2 }, today: { call: 3 } });
});
