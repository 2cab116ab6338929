import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 2;
const LARGE_BYTES = 1024 * 1024;

/** Works through a long list, and lets other streams run in between. */
export function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
  function* steps(): Steps<void> {
    for (const item of items) {
      yield;
      work(item);
    }
  }
  return resultOf(steps());
}

/** Work that yields wherever it can be left for a moment. */
export type Steps<Result> = Generator<void, Result, void>;

/** Takes the steps to their end, and lets other streams run in between. */
export async function resultOf<Result>(steps: Steps<Result>): Promise<Result> {
  for (let since = performance.now(); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - since <= SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}

/** Lets other streams run between two passes over a large body. */
export async function pauseIfLarge(body: Buffer): Promise<void> {
  if (body.length > LARGE_BYTES) await setImmediate();
}
