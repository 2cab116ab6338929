import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { updateSettings } from '../../proxy-core/config/settings-edits';
import { readStartup } from '../../proxy-core/config/startup';
import { openConfigStore } from '../../proxy-core/config/store';
import { expect, expectAccessible, screenshots, test } from './fixtures';

test('the theme is remembered, and shortening the history asks first', async ({ page, app, open }) => {
  await open('/settings');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');

  const days = page.getByLabel('Days to keep each request');
  const retention = async () => (await app.api('GET', '/v1/config/settings')).retention_days;
  await days.fill('30');
  await days.press('Enter');
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(await retention()).toBe(400);
  await days.press('Enter');
  await page.getByRole('button', { name: 'Shorten' }).click();
  await expect.poll(retention).toBe(30);
});

test('a taken port is explained and changed, and the dashboard says where it went', async ({
  page,
  app,
  open,
  startEngine,
}) => {
  const [holder, vacated] = [await startEngine(), await startEngine()];
  const { port } = new URL(app.url);
  // The port must be stored rather than set by its variable, or the screen may not change it.
  await app.stop();
  const store = await openConfigStore({
    startup: readStartup({ dataDir: app.dataDir }, {}),
    kinds: [],
    keychain: null,
  });
  updateSettings(store, { actor: 'local' }, { port: Number(port) });
  store.close();
  await app.start({ env: { TANDEM_PORT: undefined } });
  await open('/settings');
  await page.getByLabel('Port', { exact: true }).fill(String(holder.port));
  await page.keyboard.press('Enter');
  const problems = page.getByRole('complementary', { name: 'Problems' });
  await expect(problems).toContainText(`Port ${holder.port} on 127.0.0.1 is taken`);
  await expectAccessible(page);
  await screenshots(page, 'port-taken');
  await problems.getByLabel('New port').fill(port);
  await page.keyboard.press('Enter');
  await expect(problems).toBeHidden();

  await vacated.close();
  await page.getByLabel('Port', { exact: true }).fill(String(vacated.port));
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: `127.0.0.1:${vacated.port}` }).click();
  await expect(page.getByLabel('Port', { exact: true })).toHaveValue(String(vacated.port));
});

test('a lost connection is shown, and mends by itself with what was typed intact', async ({ page, app, open }) => {
  await open('/settings');
  const days = page.getByLabel('Days to keep each request');
  await days.fill('500');
  await app.stop();
  const problems = page.getByRole('complementary', { name: 'Problems' });
  await expect(problems).toContainText('not answering');
  await days.press('Enter');
  await expect(page.getByRole('form').getByRole('alert')).toContainText('not answering');
  await screenshots(page, 'connection-lost');

  await app.start();
  await expect(problems).toBeHidden();
  await days.press('Enter');
  await expect.poll(() => app.api('GET', '/v1/config/settings')).toMatchObject({ retention_days: 500 });
});

test('keys are locked while the master key is away, and open when it is back', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  const key = 'sk-0123456789abcdef';
  await addBackend({ key }, { key });
  const [masterKey, aside] = [join(app.dataDir, 'secrets.key'), join(app.home, 'aside')];
  renameSync(masterKey, aside);
  await app.start();
  await open('/settings');
  await expect(page.getByText('Out of reach', { exact: true })).toBeVisible();
  await expect(page.getByText('Locked: box')).toBeVisible();
  await screenshots(page, 'keys-locked');

  renameSync(aside, masterKey);
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('Locked: box')).toBeHidden();
  await expect(page.getByText('File', { exact: true })).toBeVisible();
  expect(await app.chat('box/m')).toBe(200);
});

test('dropped ledger rows are reported', async ({ page, app, open }) => {
  const status = await app.api('GET', '/v1/status');
  await page.route('**/v1/status', (route) => route.fulfill({ json: { ...status, dropped_rows: 12 } }));
  await open('/audit');
  await expect(page.getByText('12 requests could not be recorded')).toBeVisible();
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByRole('complementary', { name: 'Problems' })).toBeHidden();
});

test('an admin password is asked for, and signing out asks again', async ({ page, app, open }) => {
  const password = 'correct horse battery staple';
  await app.start({ env: { TANDEM_ADMIN_TOKEN: password, TANDEM_DASHBOARD_LOGIN: 'on' } });
  await open('/settings');
  const field = page.getByLabel('Admin password');
  await field.fill('wrong');
  await field.press('Enter');
  await expect(field).toHaveAccessibleDescription('That is not the admin password.');
  await expectAccessible(page);
  await screenshots(page, 'sign-in');
  await field.fill(password);
  await field.press('Enter');

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await page.reload();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});
