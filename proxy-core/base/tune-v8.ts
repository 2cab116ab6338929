import { setFlagsFromString } from 'node:v8';

/** Call it after the start, since a changed flag voids Node's own code cache. */
export function tuneV8(): void {
  // After one burst, V8 takes request objects for long-lived and allocates them in its old space for good, where each
  // keeps its buffers until a full collection.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Left to itself, V8 optimises the way of a request after some thousands of them, which is days of one person's use.
  const countsBytecode = process.versions.v8.startsWith('11.3.');
  setFlagsFromString(countsBytecode ? '--interrupt-budget=10000' : '--invocation-count-for-turbofan=400');
}
