import { expect, test } from './fixtures';

test('older changes load as the list is scrolled', async ({ page, app, open }) => {
  for (let made = 0; made < 210; made++) await app.api('POST', '/v1/config/users', { label: `key-${made}` });
  await open('/audit');
  await expect(page.getByRole('row').nth(1)).toContainText('key-209');
  await expect(async () => {
    await page.getByRole('region', { name: 'Changes, scrollable' }).press('End');
    await expect(page.getByText('key-0', { exact: true })).toBeInViewport({ timeout: 1000 });
  }).toPass();
});

test('a failed load names its cause and can be tried again', async ({ page, open }) => {
  const failure = { status: 500, json: { error: { type: 'internal_error', message: 'The disk is gone.' } } };
  await page.route('**/v1/config/audit*', (route) => route.fulfill(failure));
  await open('/audit');
  await expect(page.getByRole('alert')).toContainText('The disk is gone.');
  await page.unroute('**/v1/config/audit*');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('Nothing has changed yet')).toBeVisible();
});
