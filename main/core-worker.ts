// The relay's own thread, so that no menu or dialog stalls a stream.
import { MessageChannel, parentPort, workerData } from 'node:worker_threads';
import { startCore } from '../proxy-core';
import { type Keychain, StartError } from '../proxy-core/contract/start';
import type { CoreWorkerData, FromCore, KeychainReply, ToCore } from './core-messages';
import { nextMessage, respondThrough } from './port-fetch';

function tell(message: FromCore): void {
  parentPort?.postMessage(message, 'port' in message ? [message.port] : []);
}

async function askKeychain(newKey?: string): Promise<string | null> {
  const { port1, port2 } = new MessageChannel();
  tell({ type: 'keychain', newKey, port: port2 });
  const reply = await nextMessage<KeychainReply>(port1);
  port1.close();
  if ('failure' in reply) throw new Error(reply.failure);
  return reply.key;
}

const hostKeychain: Keychain = {
  read: () => askKeychain(),
  write: async (key) => void (await askKeychain(key)),
};

async function run({ flags, useKeychain, dashboardDir }: CoreWorkerData): Promise<void> {
  const keychain = useKeychain ? hostKeychain : null;
  const core = await startCore({ flags, env: process.env, keychain, dashboardDir, survivePortFailure: true });
  parentPort?.on('message', async (message: ToCore) => {
    if (message.type === 'close') {
      await core.close();
      // In a worker this ends the thread alone, with the event streams that it still serves.
      process.exit();
    }
    const { path, ...init } = message.call;
    respondThrough(message.port, await core.fetch(new Request(`http://localhost${path}`, init)));
  });
  tell({ type: 'started' });
}

run(workerData).catch((error) => {
  if (!(error instanceof StartError)) throw error;
  tell({ type: 'refused', reason: error.message });
});
