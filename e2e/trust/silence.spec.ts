import { ROUTES } from '../../proxy-core/testing/route-table';
import { expect, test } from './fixtures';
import { THEIR_ADDRESS } from './other-machine';

test('the server and the commands call nothing but the configured backends', async ({
  otherMachine,
  app,
  startEngine,
}) => {
  const before = otherMachine.packetsSent();
  await app.start();
  const { url } = await startEngine();
  for (const { id, cloud } of (await app.api('GET', '/v1/config')).kinds) {
    await app.api('POST', '/v1/config/backends', {
      id,
      kind: id,
      url,
      key: 'sk-0123456789',
      harness: cloud ? 'off' : 'on',
    });
    expect(await app.chat(`${id}/m`)).toBe(200);
  }
  await app.api('POST', '/v1/config/backends', { id: 'off', kind: 'vllm', url: THEIR_ADDRESS, enabled: false });
  await app.api('POST', '/v1/config/detect');
  for (const route of ROUTES.admin.filter((route) => /^GET [^:]*$/.test(route))) {
    await (await fetch(app.url + route.slice('GET '.length))).body.cancel();
  }
  for (const command of ['check', 'usage', 'version']) await app.command(command);
  await app.stop();
  expect(otherMachine.packetsSent()).toBe(before);

  await app.start();
  await app.api('PATCH', '/v1/config/backends/off', { enabled: true });
  await expect.poll(() => otherMachine.packetsSent(), 'a call is noticed').toBeGreaterThan(before);
});
