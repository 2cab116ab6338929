import { expect, onTestFinished, vi } from 'vitest';
import type { BackendCard, ParallelView } from '../contract/parallel';
import type { TestProxy } from './test-proxy';

export async function parallelView(proxy: TestProxy): Promise<ParallelView> {
  return (await proxy.api<ParallelView>('GET', '/v1/dashboard/parallel')).body;
}

/** Polls the view, as its screen does, until the first card matches. */
export async function expectCard(proxy: TestProxy, fields: object): Promise<BackendCard | undefined> {
  let card: BackendCard | undefined;
  const look = async () => {
    [card] = (await parallelView(proxy)).backends;
    return card;
  };
  await expect.poll(look, { timeout: 20_000 }).toMatchObject(fields);
  return card;
}

/** Gives the way to move the monotonic clock ahead. Timers are left alone. */
export function skippableClock(): (ms: number) => void {
  const real = performance.now.bind(performance);
  let skipped = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => real() + skipped);
  onTestFinished(() => clock.mockRestore());
  return (ms) => {
    skipped += ms;
  };
}
