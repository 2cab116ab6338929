import { expect, onTestFinished, test } from 'vitest';
import { startEngine } from '../testing/test-proxy';
import { Upstream } from './upstream';

test('an answer that is held at its last byte is whole, though the backend then hangs up', async () => {
  const engine = await startEngine();
  const upstream = new Upstream({ proxies: {}, bypass: [], authorities: null });
  onTestFinished(() => upstream.close());
  engine.next({ headers: { 'content-length': '2' }, steps: ['{}', ({ socket }) => socket.end()] });
  const timeouts = { connect: 60, first_byte: 60, idle: 60 };
  const request = { origin: new URL(engine.url).origin, path: '/', method: 'POST', headers: {}, timeouts };
  const failure = await new Promise((end) => {
    const call = upstream.call(request, { head() {}, data: () => call.hold(), end });
  });
  expect(failure).toBeUndefined();
});
