import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { boundedServer } from './bounded-server';

test('a crowd is let in before most of it is served, and then all of it is', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  let accepted = 0;
  const server = boundedServer((_, response) => response.end(`${accepted}`)).on('connection', () => accepted++);
  onTestFinished(() => vi.useRealTimers() && server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const answers = Array.from({ length: 60 }, () => {
    const socket = connect(server.address().port, '127.0.0.1');
    socket.write('GET / HTTP/1.0\r\n\r\n');
    return text(socket);
  });
  const servedEarly = (await Promise.all(answers)).filter((answer) => !answer.endsWith('\r\n\r\n60'));
  expect(servedEarly.length).toBeLessThan(10);
});
