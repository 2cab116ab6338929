// Loaded into `serve` with --require. On SIGUSR2 it prints the heap after a full collection, and what keeps the loop busy.
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  process.on('SIGUSR2', () => {
    collect();
    collect();
    const count = (type) => process.getActiveResourcesInfo().filter((resource) => resource === type).length;
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    const reading = { bytes: heapUsed + arrayBuffers, sockets: count('TCPSocketWrap'), timers: count('Timeout') };
    console.log(`probe ${JSON.stringify(reading)}`);
  });
}
