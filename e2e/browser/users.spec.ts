import { expect, expectAccessible, screenshots, test } from './fixtures';
import { answer } from './steps';

test('a key is shown once, limited to its models, disabled and deleted', async ({ page, app, open, addBackend }) => {
  await addBackend({}, { models: ['small', 'large'] });
  await open('/users');
  await expect(page.getByText('Before you share a cloud key')).toBeVisible();
  await page.getByRole('button', { name: 'New key' }).press('Enter');
  await page.keyboard.type('laptop');
  await page.keyboard.press('Enter');
  const key = await page.getByRole('figure', { name: 'key' }).locator('pre').innerText();
  await expectAccessible(page);
  await screenshots(page, 'users-new-key');
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('row', { name: 'laptop' })).toContainText(key.slice(-4));
  expect(await page.content()).not.toContain(key);
  expect(await app.chat('large', key)).toBe(200);

  await page.getByRole('button', { name: 'laptop', exact: true }).click();
  await page.getByRole('radio', { name: 'Only some' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByLabel('Allowed models')).toHaveAccessibleDescription('Name at least one model');
  await page.getByLabel('Allowed models').fill('sm*');
  await page.keyboard.press('Enter');
  await screenshots(page, 'users-editor');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row', { name: 'laptop' })).toContainText('sm*');
  expect([await app.chat('small', key), await app.chat('large', key)]).toEqual([200, 403]);

  await page.getByRole('button', { name: 'laptop', exact: true }).click();
  await page.getByRole('radio', { name: 'All models' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name: 'laptop' })).toContainText('All models');

  await page.getByRole('switch', { name: 'Allow laptop' }).click();
  await expect.poll(() => app.chat('small', key)).toBe(401);
  await page.getByRole('button', { name: 'Delete laptop' }).click();
  await answer(page, 'Delete');
  await expect(page.getByText('No keys yet')).toBeVisible();

  await page.getByRole('link', { name: 'Audit' }).click();
  await expect(page.getByRole('row').nth(1)).toContainText(/This computer.*Deleted.*user laptop/);
  await expect(page.getByRole('row').nth(2)).toContainText(/Changed.*user laptop.*enabled/);
});
