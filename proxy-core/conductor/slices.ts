import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 4;

/** Works through a long list, and lets other streams run in between. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    if (performance.now() - since > SLICE_MS) {
      await setImmediate();
      since = performance.now();
    }
    work(item);
  }
}
