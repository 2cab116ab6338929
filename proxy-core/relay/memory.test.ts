import { Pool } from 'undici';
import { expect, test } from 'vitest';
import { delta } from '../testing/chat-frames';
import { HANG, hello } from '../testing/fake-engine';
import { ASK_STREAM, CHAT } from '../testing/one-backend';
import { startEngine, startTestProxy } from '../testing/test-proxy';

const BATCH = 10_000;
const CLIENTS = 16;

test('two batches of requests, some abandoned, leave the heap level', { timeout: 180_000 }, async () => {
  const engine = await startEngine({ record: false });
  engine.script = (request) => (request.body.user ? { steps: [delta({ content: 'a' }), HANG] } : hello(request));
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind: 'vllm', url: engine.url }] });
  const pool = new Pool(proxy.url, { connections: CLIENTS });

  async function client() {
    for (let turn = 0; turn < BATCH / CLIENTS; turn++) {
      const leaves = turn % 50 === 0;
      const request = JSON.stringify({ ...ASK_STREAM, user: leaves ? 'leaves' : '' });
      const { body } = await pool.request({ method: 'POST', path: CHAT, body: request });
      if (leaves) body.on('error', () => {}).destroy();
      else await body.dump();
    }
  }
  async function heapAfterBatch() {
    await Promise.all(Array.from({ length: CLIENTS }, client));
    await expect.poll(() => proxy.core.status().running).toBe(0);
    await proxy.rows();
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  }

  const first = await heapAfterBatch();
  const second = await heapAfterBatch();
  await pool.close();
  // The smallest thing that a request could leave behind, its row, takes about a kilobyte.
  expect((second - first) / BATCH, 'bytes kept per request').toBeLessThan(250);
});
