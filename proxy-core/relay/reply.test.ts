import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { rawResponse } from '../testing/raw-http';
import { HttpReply } from './reply';

async function openReply(headers = {}) {
  const server = createServer();
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const pending = rawResponse(`http://127.0.0.1:${server.address().port}`, {});
  const reply = new HttpReply((await once(server, 'request'))[1]);
  reply.open(headers);
  reply.write('é', false);
  return { reply, response: await pending };
}

test('an ending that follows the last frame at once is part of the body', async () => {
  const { reply, response } = await openReply();
  reply.write(Buffer.from('ü'), true);
  reply.end('end');
  expect(await text(response)).toBe('éüend');
});

test('a last frame that the end does not follow is sent all the same, and drains', async () => {
  const { reply, response } = await openReply();
  const frame = 'x'.repeat(1_000_000);
  reply.write(frame, true);
  expect(reply.needsDrain).toBe(true);
  reply.onDrain(() => reply.end('end'));
  expect((await text(response)) === `é${frame}end`).toBe(true);
});

test("a header's bytes reach the client as they were given", async () => {
  const { reply, response } = await openReply({ 'x-request-id': 'caf\xe9' });
  reply.end('');
  expect(response.headers['x-request-id']).toBe('caf\xe9');
});
