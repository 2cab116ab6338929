import { delta } from '../../proxy-core/testing/chat-frames';
import { HANG } from '../../proxy-core/testing/fake-engine';
import { expect, test } from './fixtures';

test('a running request shows in the menu and the icon', async ({ desktop, engine }) => {
  engine.next({ steps: [delta({ content: 'Hello' }), HANG] });
  const answer = await desktop.chat({ stream: true });
  await desktop.expectInTray('1 request running');
  await desktop.expectIcon('busy');
  await answer.body.cancel();
  await desktop.expectInTray('No requests running');
  await desktop.expectIcon('idle');
});

test('a backend that goes down shows in the menu and the icon', async ({ desktop, engine }) => {
  await engine.close();
  await desktop.chat();
  await desktop.expectInTray('[x] box — down');
  await desktop.expectIcon('alert');
});

test('Copy base URL', async ({ desktop }) => {
  await desktop.clickInTray('Copy base URL');
  await expect
    .poll(() => desktop.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe(await desktop.baseUrl());
});

test('the conductor’s mode is set from the tray, for a cloud after a word on charges', async ({ desktop, engine }) => {
  await desktop.post('/config/backends', {
    id: 'cloud',
    kind: 'openai',
    url: engine.url,
    key: 'sk-cloud-7f3a9c1e5b2d',
  });
  await desktop.expectInTray('[x] cloud — up');
  const page = await desktop.window('backends');
  const rows = page.getByRole('list', { name: 'Backends' }).getByRole('listitem');
  const tickedModes = () =>
    desktop.electron.evaluate(() => {
      const backends = observed.menu.items.find(({ label }) => label === 'Conductor').submenu.items;
      return backends.map(({ submenu }) => submenu.items.find(({ checked }) => checked).label);
    });

  await desktop.clickInTray('Conductor', 'box', 'Shadow');
  await expect(rows.filter({ hasText: 'box' })).toContainText('Conductor shadow');

  await desktop.clickInTray('Conductor', 'cloud', 'On');
  expect(await desktop.answerDialog(0)).toContain('charges');
  await expect.poll(tickedModes).toEqual(['Shadow', 'Off']);

  await desktop.clickInTray('Conductor', 'cloud', 'On');
  await desktop.answerDialog(1);
  await expect(rows.filter({ hasText: 'cloud' })).toContainText('Conductor on');
  await expect.poll(tickedModes).toEqual(['Shadow', 'On']);
});

test('a budget notifies at 80% and at 100%, with the window closed', async ({ desktop }) => {
  await desktop.post('/config/backends/box', { label: 'Lab', budget: { usd: 0.1, period: 'day' } }, 'PATCH');
  await desktop.closeWindow();
  for (let request = 0; request < 5; request++) expect((await desktop.chat({ max_tokens: 2 })).status).toBe(200);
  await expect
    .poll(async () => (await desktop.notices()).filter((notice) => notice.includes('budget')))
    .toEqual([
      'Lab has reached 80% of its daily budget: $0.08 of $0.10 is spent.',
      expect.stringContaining('Lab has reached 100% of its daily budget: $0.10 of $0.10 is spent. Paid requests stop'),
    ]);
  expect((await desktop.chat()).status).toBe(429);
});
