import { setFlagsFromString } from 'node:v8';

let tuned = false;
let wasmIsEager = process.versions.v8.startsWith('11.');

/** Not at the start: a changed flag voids Node's own code cache, which doubles the time that a worker takes to start. */
export function tuneV8(): void {
  if (tuned) return;
  tuned = true;
  // After one burst, V8 takes request objects for long-lived and allocates them in its old space for good, where each
  // keeps its buffers until a full collection.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Left to itself, V8 optimises the way of a request after some thousands of them, which is days of one person's use.
  const isNode20 = process.versions.v8.startsWith('11.3.');
  setFlagsFromString(isNode20 ? '--interrupt-budget=10000' : '--invocation-count-for-turbofan=400');
}

/**
 * Before version 12, V8 optimises WebAssembly such as undici's parser on its first use. That takes 150 ms of CPU, which
 * a start competes with and an exit waits for. A module that the first call's `work` instantiates waits
 * for some dozens of requests instead.
 */
export function withPatientWasm<Result>(work: () => Result): Result {
  if (!wasmIsEager) return work();
  wasmIsEager = false;
  setFlagsFromString('--wasm-tiering-budget=200000000');
  try {
    return work();
  } finally {
    // Back at its default, the flag leaves the code cache valid.
    setFlagsFromString('--wasm-tiering-budget=1800000');
  }
}
