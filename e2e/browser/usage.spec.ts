import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { NO_COUNTS } from '../../proxy-core/contract/counts';
import { openSqlite } from '../../proxy-core/storage/sqlite';
import { sampleAttempt, sampleRow } from '../../proxy-core/testing/sample-rows';
import { sampleTraffic } from '../../proxy-core/testing/sample-traffic';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { restartWith } from './seeded-app';

const stat = (page: Page, label: string) =>
  page.locator('dl > div').filter({ has: page.getByText(label, { exact: true }) });
const rates = { input: 2, cached_input: null, cache_write: null, output: 10 };

test('the first request replaces the empty state, live', async ({ page, app, open, startEngine }) => {
  const engine = await startEngine({ models: ['m'] });
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  await app.api('PUT', '/v1/config/backends/box/models/m', { price: { input: 1000, output: 2000 } });
  await open('/usage');
  await expect(page.getByText('No requests yet')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'usage-empty');

  await app.chat('box/m');
  const [row] = (await app.api('GET', '/v1/usage/requests')).data;
  await expect(stat(page, 'Cost')).toContainText(`$${(row.prompt_tokens + 2 * row.completion_tokens) / 1000}`);
  await expect(stat(page, 'Input tokens')).toContainText(String(row.prompt_tokens));
  await expect(page.getByRole('table', { name: 'Latest requests' })).toContainText('box/m');
  await screenshots(page, 'usage-first');
});

test('unpriced, unmeasured and free read differently', async ({ page, app, open }) => {
  const attempts = [
    { backend: 'paid', rates },
    { backend: 'free', rates: { ...rates, input: 0, output: 0 } },
    { backend: 'no-price' },
    { backend: 'silent', ...NO_COUNTS },
  ];
  await restartWith(
    app,
    attempts.map((attempt) => sampleRow({ attempts: [sampleAttempt(attempt)] })),
  );
  await open('/usage');
  await expect(stat(page, 'Cost')).toContainText(/\$0\.0004\s*1 unpriced\s*1 unmeasured/);
  await expect(stat(page, 'Input tokens')).toContainText(/300\s*1 unmeasured/);
  await expect(stat(page, 'Reasoning')).toContainText('not reported');
  const rows = page.getByRole('table', { name: 'Usage by backend' }).getByRole('row');
  for (const [backend, cost] of Object.entries({ free: '$0.00', 'no-price': 'unpriced', silent: '—1 unmeasured' })) {
    await expect(rows.filter({ hasText: backend }).getByRole('cell').last()).toHaveText(cost);
  }
});

test('one filter drives every part, and stays in the address', async ({ page, app, open }) => {
  await restartWith(app, sampleTraffic({ count: 12_000, days: 300 }));
  await open('/usage?range=30d');
  await expect(page.getByRole('application')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'usage');
  for (const part of ['Breakdown', 'The past year']) {
    await page.setViewportSize({ width: 900, height: 600 });
    await page.getByRole('region', { name: part }).evaluate((card) => card.scrollIntoView());
    await screenshots(page, `usage-${part.split(' ').at(-1)?.toLowerCase()}`);
  }

  await page.getByRole('radio', { name: 'User' }).click();
  await page.getByRole('table', { name: 'Usage by user' }).getByRole('button', { name: 'ci', exact: true }).click();
  await page.getByRole('combobox', { name: 'Backend' }).selectOption('openai');
  await page.getByRole('radio', { name: 'All', exact: true }).click();
  await page.reload();
  const { requests } = await app.api('GET', '/v1/usage/totals?user=ci&backend=openai');
  await expect(stat(page, 'Requests').locator('dd').first()).toHaveText(String(requests));
  await expect(page.getByRole('table', { name: 'Usage by backend' }).getByRole('row')).toHaveCount(2);
  await expect(page.getByRole('table', { name: 'Latest requests' })).not.toContainText('laptop');

  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(stat(page, 'Requests')).toContainText('12,000');
  for (const metric of ['Tokens', 'First token']) {
    await page.getByRole('radiogroup', { name: 'Chart' }).getByRole('radio', { name: metric }).click();
    await page.getByRole('application').focus();
    await page.keyboard.press('ArrowRight');
    await expect(page.getByRole('region', { name: 'Over time' }).getByRole('status')).toContainText(
      metric === 'Tokens' ? 'Cached input' : 'Median',
    );
    await screenshots(page, `usage-${metric.split(' ')[0]?.toLowerCase()}-chart`);
  }
});

test.describe('in Kathmandu', () => {
  test.use({ timezoneId: 'Asia/Kathmandu' });

  test("days are the viewer's, and the keyboard picks one", async ({ page, app, open }) => {
    const date = new Date(Date.now() - 10 * 86_400_000).toISOString().slice(0, 10);
    const midnight = Date.parse(`${date}T00:00+05:45`);
    await restartWith(
      app,
      [-1, 0, 1].map((ms) => sampleRow({ ts_ms: midnight + ms })),
    );
    await open('/usage');
    await page.getByRole('button', { name: /: 1 request,/ }).focus();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(page.getByLabel('First day')).toHaveValue(date);
    await expect(stat(page, 'Requests').locator('dd').first()).toHaveText('2');

    await page.getByLabel('First day').fill('2020-01-01');
    await expect(stat(page, 'Requests').locator('dd').first()).toHaveText('3');
    await screenshots(page, 'usage-dates');
  });
});

test('a locked ledger is explained, and the request shows once it is free', async ({ page, app, open }) => {
  const other = openSqlite(join(app.dataDir, 'ledger.db')).exec('BEGIN IMMEDIATE');
  await app.chat('nothing-here');
  await open('/usage');
  await expect(page.getByText('database is locked')).toBeVisible();
  other.close();
  await expect(stat(page, 'Errors')).toContainText('1 refused');
  await expect(page.getByText('database is locked')).toBeHidden();
});
