import { test as base } from '../browser/fixtures';
import { LlamaServer } from './llama-server';

export { expect } from '../browser/fixtures';

export const MODEL = 'llama/smol';

export const test = base.extend<{ engineOptions: { args: string[] }; llama: LlamaServer }>({
  engineOptions: [{ args: ['--ctx-size', '2048'] }, { option: true }],

  /** Added to the app as the backend `llama`. */
  llama: [
    async ({ app, engineOptions }, use) => {
      const server = await LlamaServer.start(engineOptions.args);
      await app.api('POST', '/v1/config/backends', { id: 'llama', kind: 'llamacpp', url: server.url });
      await use(server);
      await server.stop();
    },
    { auto: true },
  ],
});
