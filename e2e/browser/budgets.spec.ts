import { expect, test } from './fixtures';
import { answer } from './steps';

test('a budget is set, fills live, warns, refuses and is removed', async ({ page, app, open, addBackend }) => {
  await addBackend({ id: 'cloud', kind: 'openai', key: 'sk-0123456789abcdef' }, { models: ['paid', 'unpriced'] });
  // Ten prompt tokens make 40 cents.
  await app.api('PUT', '/v1/config/backends/cloud/models/paid', { price: { input: 40_000, output: 0 } });
  await open('/budgets');
  await page.getByRole('button', { name: 'Set budget for cloud' }).click();
  await page.keyboard.type('0');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Amount in USD')).toHaveAccessibleDescription('Enter more than 0');
  await page.getByLabel('Amount in USD').fill('$1');
  await page.getByRole('radio', { name: 'Daily' }).click();
  await page.getByRole('button', { name: 'Save' }).click();

  const backends = page.getByRole('region', { name: 'Backends' });
  await expect(backends).toContainText('$0.00 of $1.00 a day');
  await expect(page.getByText('cloud has 1 unpriced model')).toBeVisible();
  await app.chat('paid');
  await app.chat('paid');
  await expect(backends).toContainText('$0.80 of $1.00 a day');
  await expect(page.getByText('cloud has reached 80% of its budget')).toBeVisible();
  const toast = await page.getByRole('region', { name: 'Notifications' }).boundingBox();
  const header = await page.locator('main header').boundingBox();
  expect(toast.y, 'a toast keeps clear of the title').toBeGreaterThan(header.y + header.height);
  await app.chat('paid');
  await expect(backends).toContainText('Used up');
  expect(await app.chat('paid')).toBe(429);

  await page.getByRole('button', { name: 'Change budget for cloud' }).click();
  await page.getByRole('button', { name: 'Remove budget' }).click();
  await answer(page, 'Remove');
  await expect(backends).toContainText('No limit');
  expect(await app.chat('paid')).toBe(200);
});

test('a key gets a budget of its own', async ({ page, app, open }) => {
  await app.api('POST', '/v1/config/users', { label: 'ci' });
  await open('/budgets');
  await page.getByRole('button', { name: 'Set budget for ci' }).press('Enter');
  await page.keyboard.type('12.5');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Keys' })).toContainText('$0.00 of $12.50 a month');
  await expect(page.getByRole('button', { name: 'Change budget for ci' })).toBeFocused();
});
