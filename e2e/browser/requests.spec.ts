import { readFile } from 'node:fs/promises';
import { NO_COUNTS } from '../../proxy-core/contract/counts';
import { delta } from '../../proxy-core/testing/chat-frames';
import { HANG } from '../../proxy-core/testing/fake-engine';
import { sampleAttempt, sampleRow } from '../../proxy-core/testing/sample-rows';
import { sampleTraffic } from '../../proxy-core/testing/sample-traffic';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { restartWith } from './seeded-app';

test('with no requests, the next step is offered', async ({ page, open }) => {
  await open('/requests');
  await expect(page.getByRole('link', { name: 'Add a backend' })).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'requests-empty');

  await open('/requests/gone');
  await expect(page.getByRole('dialog')).toContainText('No ended request has this id');
});

test('a running request comes first, and Cancel closes its upstream', async ({ page, app, open, startEngine }) => {
  await restartWith(app, sampleTraffic({ count: 40, days: 1 }));
  const engine = await startEngine();
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  await open('/requests');
  engine.next({ steps: [delta({ content: 'Hello' }), HANG] });
  const chat = app.chat('box/m');

  const first = page.getByRole('row').nth(1);
  await expect(first).toContainText('Writing');
  await expectAccessible(page);
  await screenshots(page, 'requests');
  await first.getByRole('button', { name: 'Cancel box/m' }).click();
  await Promise.all([chat, engine.requests[0]?.closed]);
  await expect(first).toContainText(/box\/m.*Cancelled/);
});

test('the history pages in, holds still while scrolled, and filters', async ({ page, app, open }) => {
  const rows = [...sampleTraffic({ count: 349, days: 2 }), sampleRow({ status: 502, finish_reason: 'error' })];
  await restartWith(app, rows);
  await open('/requests');
  const table = page.getByRole('table', { name: 'Requests' });
  await expect(async () => {
    await page.getByRole('region', { name: 'Requests, scrollable' }).press('End');
    await expect(table).toHaveAttribute('aria-rowcount', '351', { timeout: 500 });
  }).toPass();
  expect(await table.getByRole('row').count()).toBeLessThan(60);

  await app.chat('newcomer');
  await expect(page.getByRole('combobox', { name: 'Backend' })).toContainText('(none)');
  await expect(table).toHaveAttribute('aria-rowcount', '351');
  await page.getByRole('button', { name: 'Back to the newest' }).click();
  await expect(table.getByRole('row').nth(1)).toContainText('newcomer');

  await page.getByRole('combobox', { name: 'Result' }).selectOption('Failed');
  const failed = rows.filter((row) => row.finish_reason === 'error');
  await expect(table.getByRole('row').filter({ hasText: 'Failed' })).toHaveCount(failed.length);
  await expect(table.getByRole('row')).toHaveCount(failed.length + 1);
  await page.getByRole('combobox', { name: 'Backend' }).selectOption('(none)');
  await expect(page.getByText('No requests match')).toBeVisible();
});

test('the detail shows the route, each attempt, the arithmetic and the notes', async ({ page, app, open }) => {
  const attempts = [
    sampleAttempt({
      ...NO_COUNTS,
      outcome: 'failed',
      produced_output: false,
      duration_ms: 400,
      upstream_status: 503,
      error_type: 'upstream_error',
      error_message: '<b>The engine is loading.</b>',
    }),
    sampleAttempt({
      purpose: 'fallback',
      backend: 'cloud',
      backend_model: 'large',
      started_ms: 401,
      duration_ms: 2100,
      prompt_tokens: 3010,
      cached_tokens: 2000,
      cache_write_tokens: 1000,
      completion_tokens: 100,
      rates: { input: 2, cached_input: 0.2, cache_write: 2.5, output: 10 },
    }),
  ];
  const timing = { ttft_ms: 850, decode_ms: 1650, decode_tps: 60 };
  const row = sampleRow({ attempts, ...timing, model: 'small', notes: ['A server tool was left out.'] });
  await restartWith(app, [row]);
  await open('/requests?user=local');
  const opener = page.getByRole('row').nth(1).getByRole('button');
  await opener.press('Enter');

  await expect(page).toHaveURL(new RegExp(`#/requests/${row.request_id}\\?.*user=local`));
  const detail = page.getByRole('dialog', { name: 'small' });
  await expect(detail).toContainText('A server tool was left out.');
  await expect(detail.getByRole('listitem')).toHaveText([
    /box\/small.*Failed.*HTTP 503.*<b>The engine is loading.<\/b>/,
    /cloud\/large.*Answered.*Fallback/,
  ]);
  await expect(detail.getByRole('row', { name: 'Cached input' })).toHaveText(/2,000× \$0.20 \/ M\$0.0004$/);
  await expect(detail.getByRole('row', { name: 'Total' })).toContainText('$0.00392');
  await expect(detail.getByRole('region', { name: 'Timing' })).toContainText('1.7 s at 60.0 tok/s');
  await expectAccessible(page);
  await screenshots(page, 'request-detail');
  await detail.getByRole('region', { name: 'Request', exact: true }).scrollIntoViewIfNeeded();
  await screenshots(page, 'request-detail-end');

  await page.keyboard.press('Escape');
  await expect(opener).toBeFocused();
});

test('the filtered rows download as CSV and JSON', async ({ page, app, open }) => {
  await restartWith(app, [sampleRow({ user: '=1+1' }), sampleRow({ user: 'ci' })]);
  await open('/requests');
  await page.getByRole('combobox', { name: 'User' }).selectOption('=1+1');
  const download = async (format: string) => {
    const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: format }).click()]);
    return readFile(await file.path(), 'utf8');
  };
  expect((await download('Export CSV')).trim().split('\r\n')).toEqual([
    expect.stringContaining(',user,'),
    expect.stringContaining(",'=1+1,"),
  ]);
  expect(JSON.parse(await download('Export JSON'))).toMatchObject([{ user: '=1+1' }]);
});
