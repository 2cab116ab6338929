import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { MessageChannel, Worker as RealWorker, type WorkerOptions } from 'node:worker_threads';

const compiled = new Map<string, ReturnType<typeof compileFunction>>();

/** Runs a worker's own bundle, behind a real message port, on this thread. */
function onThisThread(script: string, workerData: unknown) {
  const { port1, port2: parentPort } = new MessageChannel();
  const run =
    compiled.get(script) ?? compileFunction(readFileSync(script, 'utf8'), ['require', 'exports'], { filename: script });
  compiled.set(script, run);
  const require = createRequire(script);
  run((name: string) => (name === 'node:worker_threads' ? { parentPort, workerData } : require(name)), {});

  const worker = new EventEmitter();
  port1.on('message', (message) => worker.emit('message', message)).on('close', () => worker.emit('exit', 0));
  return Object.assign(worker, { postMessage: port1.postMessage.bind(port1) });
}

/**
 * What `storage/thread.ts` gets for `Worker` in tests. Starting a thread takes longer than most tests, so a ledger in
 * memory does without one. A ledger on disk, and every other worker, has real threads.
 */
export const Worker = new Proxy(RealWorker, {
  construct: (_, [script, options]: [string, WorkerOptions]) =>
    options.workerData?.path === null ? onThisThread(script, options.workerData) : new RealWorker(script, options),
});
