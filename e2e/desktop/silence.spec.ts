import { otherMachine, visitEveryScreen } from '../trust/fixtures';
import { isIsolated, THEIR_ADDRESS } from '../trust/other-machine';
import { test as base, expect } from './fixtures';

const test = base.extend({ otherMachine });

test.skip(!isIsolated(), 'It needs a network namespace of its own: run it under e2e/isolated');

test('the app calls nothing but the configured backends', async ({ otherMachine, launch, engine }) => {
  const before = otherMachine.packetsSent();
  const desktop = await launch();
  await desktop.post('/config/backends', { id: 'box', kind: 'vllm', url: engine.url, key: 'sk-0123456789' });
  expect((await desktop.chat()).status).toBe(200);
  const page = await desktop.window('backends/box');
  // Chromium would fetch a dictionary now, and look up the host of a link.
  await page.getByLabel('Label').pressSequentially('Speling');
  await page.getByLabel('Label').clear();
  await page.evaluate(() => {
    document.head.append(
      Object.assign(document.createElement('link'), { rel: 'preconnect', href: 'https://page.example' }),
    );
  });
  await visitEveryScreen(page);
  await desktop.quit();
  expect(otherMachine.packetsSent()).toBe(before);

  await (await launch()).post('/config/backends', { id: 'afar', kind: 'vllm', url: THEIR_ADDRESS });
  await expect.poll(() => otherMachine.packetsSent(), 'a call is noticed').toBeGreaterThan(before);
});
