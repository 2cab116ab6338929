import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { DONE, delta, finish, usageFrame } from '../../proxy-core/testing/chat-frames';
import { HANG } from '../../proxy-core/testing/fake-engine';
import { expect, poll, STREAM, test } from './fixtures';

const CHAT = '/v1/chat/completions';
const TIMEOUTS = { timeout_first_byte: 2, timeout_idle: 2 };

test('after a sleep, an answer that came meanwhile is delivered and one that did not times out', async ({
  app,
  startEngine,
}) => {
  const engine = await startEngine();
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url, ...TIMEOUTS });
  let fallAsleep: () => void;
  const asleep = new Promise<void>((resolve) => {
    fallAsleep = resolve;
  });
  engine.next(
    {
      steps: [
        delta({ content: 'Good' }),
        () => asleep,
        100,
        delta({ content: ' morning' }),
        finish('stop'),
        usageFrame(10, 2),
        DONE,
      ],
    },
    { steps: [delta({ content: 'Good' }), HANG] },
  );
  const answers = [await app.post(CHAT, STREAM), await app.post(CHAT, STREAM)];

  app.process.kill('SIGSTOP');
  fallAsleep();
  await sleep(2500);
  app.process.kill('SIGCONT');

  expect(await answers[0].text()).toMatch(/ morning.*"stop"/s);
  expect(await answers[1].text()).toContain('timeout_idle');
  expect((await app.api('GET', '/v1/usage/requests')).data).toMatchObject([
    { finish_reason: 'timeout', completion_tokens: null, decode_tps: null },
    { finish_reason: 'stop', completion_tokens: 2 },
  ]);
});

test('connections that a change of network has killed end their requests, and new ones work', async ({
  app,
  startEngine,
}) => {
  const engine = await startEngine();
  const sockets: Socket[] = [];
  const network = createServer((near) => {
    const far = connect(engine.port, '127.0.0.1');
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
  });
  await once(network.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(network.address() as AddressInfo).port}/v1`;
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url, ...TIMEOUTS });
  engine.next({ steps: [delta({ content: 'Good' }), HANG] });
  const cutOff = await app.post(CHAT, STREAM);

  // Neither end is told: packets merely stop arriving.
  for (const socket of sockets) socket.unpipe();
  expect(await cutOff.text()).toMatch(/timeout_idle.*\[DONE\]\n\n$/s);
  await poll(() => app.chat('box/m')).toBe(200);
  expect(await app.api('GET', '/v1/status')).toMatchObject({ running: 0 });
  for (const socket of sockets) socket.destroy();
  network.close();
});
