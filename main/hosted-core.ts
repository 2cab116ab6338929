import { Worker } from 'node:worker_threads';
import { StartError } from '../proxy-core/contract/start';
import type { Connection } from './connection';
import type { CoreWorkerData, FromCore, ToCore } from './core-messages';
import workerPath from './core-worker?modulePath';
import { callKeychain } from './host-keychain';
import { receiveResponse } from './port-fetch';

/** Runs the core in a worker thread of this process. */
export function hostCore(workerData: CoreWorkerData): Promise<Connection> {
  const worker = new Worker(workerPath, { workerData });
  const send = (message: ToCore) => worker.postMessage(message, 'port' in message ? [message.port] : []);

  let fault = 'its thread ended';
  worker.on('error', (error) => {
    console.error(error);
    fault = error.message;
  });
  const ended = new Promise<string>((resolve) => worker.once('exit', () => resolve(fault)));

  const connection: Connection = {
    hosted: true,
    // A worker that has ended drops a message, and the port in it, without a word.
    api: (call) => receiveResponse((port) => (worker.threadId < 0 ? port.close() : send({ type: 'call', call, port }))),
    close() {
      send({ type: 'close' });
      return ended;
    },
  };

  return new Promise((resolve, reject) => {
    ended.then((reason) => reject(new Error(reason)));
    worker.on('message', async (message: FromCore) => {
      if (message.type === 'started') return resolve(connection);
      if (message.type === 'keychain') return message.port.postMessage(await callKeychain(message.newKey));
      reject(new StartError(message.reason));
      await worker.terminate();
    });
  });
}
