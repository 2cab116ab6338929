import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { answer } from './steps';

const labels = async (app) => (await app.api('GET', '/v1/config/users')).data.map(({ label }) => label);

test('a backup is made and restored in Settings', async ({ page, app, open }) => {
  await app.api('POST', '/v1/config/users', { label: 'laptop' });
  await open('/settings');
  await expect(page.getByRole('button', { name: 'Restore the configuration' })).toBeDisabled();
  await page.getByRole('button', { name: 'Back up now' }).click();
  await expect(page.getByLabel('Backups of the ledger')).toContainText('made by hand');
  await app.api('POST', '/v1/config/users', { label: 'ci' });

  await page.getByRole('button', { name: 'Restore the configuration' }).click();
  await answer(page, 'Restore');
  await expect(page.getByLabel('Backups of the configuration')).toContainText('before a restore');
  expect(await labels(app)).toEqual(['laptop']);
});

test('damaged databases are offered their backups, in the window and on the command line', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  await addBackend();
  await app.chat('box/m');
  await app.stop();
  expect(await app.command('backup')).toMatch(/^Saved .*config-.*\nSaved .*ledger-.*\n$/);
  for (const path of ['config.db', 'ledger.db'].map((name) => join(app.dataDir, name))) {
    writeFileSync(path, readFileSync(path).fill(0, 0, 4096));
  }

  await app.start();
  await open('/settings');
  const banner = page.getByRole('alert').filter({ hasText: 'The configuration was damaged' });
  await expect(banner).toContainText('The newest backup is of');
  await expectAccessible(page);
  await screenshots(page, 'recovery');
  await banner.getByRole('button', { name: 'Restore' }).click();
  await answer(page, 'Restore');
  await expect(banner).toBeHidden();
  expect(await app.chat('box/m')).toBe(200);

  const [, name] = /tandem-dash restore (ledger\S+)/.exec(app.output);
  expect(await app.command('restore')).toMatch(new RegExp(`${name}.*before the damage`));
  expect(await app.command('restore', name)).toContain(`Restored ${name}`);
  await expect(page.getByText('The ledger was damaged')).toBeHidden();
  expect(await app.api('GET', '/v1/usage/totals?range=all')).toMatchObject({ requests: 2 });

  await app.api('POST', '/v1/config/users', { label: 'ci' });
  await app.stop();
  await app.command('restore', /config\S+manual\.db/.exec(await app.command('restore'))[0]);
  await app.start();
  expect(await labels(app)).toEqual([]);
});
