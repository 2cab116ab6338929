import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DONE, delta, finish, usageFrame } from '../../proxy-core/testing/chat-frames';
import { hello } from '../../proxy-core/testing/fake-engine';
import { expect, screenshots, test } from './fixtures';

const CLOUD_KEY = 'sk-cloud-0123456789abcdef';
const THOUGHT = delta({ reasoning: 'Let me recheck that. '.repeat(300) });
const LOOP = { steps: [THOUGHT, delta({ content: '4' }), finish('stop'), usageFrame(5200, 1800), DONE] };
const TOOLS = [{ type: 'function', function: { name: 'ls', parameters: { type: 'object' } } }];

test('a first day, through the screens alone, outlives a restart', async ({ page, app, open, startEngine }) => {
  const local = await startEngine({ models: [{ id: 'qwen3-8b', max_model_len: 40_960 }] });
  local.script = (request) => (request.body.tools ? LOOP : hello(request));
  const cloud = await startEngine({ models: ['gpt-5-mini', 'gpt-5'], key: CLOUD_KEY });
  // Half a dollar at the list price of gpt-5-mini.
  cloud.script = { steps: [delta({ content: 'Hi' }), finish('stop'), usageFrame(2_000_000, 0), DONE] };
  const dialog = page.getByRole('dialog');
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  const go = (name) => page.getByRole('link', { name, exact: true }).first().click();

  await open('/');
  await click('OpenAI');
  await dialog.getByLabel('URL', { exact: true }).fill(cloud.url);
  await dialog.getByLabel('API key').fill(CLOUD_KEY);
  await click('Add');
  await expect(page.getByText('openai has no prices yet')).toBeVisible();
  await screenshots(page, 'first-day-setup');
  await go('Set prices');
  await click('Apply 2 list prices');
  await expect(page.getByRole('button', { name: /^Apply/ })).toBeHidden();
  await go('Setup');
  await expect(page.getByText('No engine found')).toBeVisible();
  await expect(page.getByText('has no prices yet')).toBeHidden();
  await go('Backends');
  await click('Add backend');
  await dialog.getByLabel('Kind').selectOption('vllm');
  await dialog.getByLabel('URL', { exact: true }).fill(local.url);
  await click('Add');
  await expect(page.getByRole('table', { name: 'Models' })).toContainText('qwen3-8b');

  await go('Connect');
  await page.getByRole('listitem', { name: 'Codex' }).getByRole('button', { name: 'Connect' }).click();
  await expect(dialog).toContainText('base_url');
  await click('Apply');
  await expect(page.getByRole('listitem', { name: 'Codex' })).toContainText('Connected');
  expect(readFileSync(join(app.home, '.codex/config.toml'), 'utf8')).toContain(app.url);

  await go('Users');
  await click('New key');
  await page.keyboard.type('laptop');
  await page.keyboard.press('Enter');
  const key = await page.getByRole('figure', { name: 'key' }).locator('pre').innerText();
  await click('Done');
  await go('Budgets');
  await click('Set budget for laptop');
  await page.keyboard.type('1');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Keys' })).toContainText('$0.00 of $1.00');
  for (const status of [200, 200, 429]) expect(await app.chat('gpt-5-mini', key)).toBe(status);
  expect(await app.chat('qwen3-8b', key)).toBe(200);
  await expect(page.getByRole('region', { name: 'Keys' })).toContainText('Used up');

  await go('Conductor');
  await page.getByRole('radiogroup', { name: 'Conductor mode of vllm' }).getByRole('radio', { name: 'Shadow' }).click();
  await expect.poll(async () => (await app.api('GET', '/v1/config/backends/vllm')).harness).toBe('shadow');
  const turn = { model: 'qwen3-8b', stream: true, tools: TOOLS, messages: [{ role: 'user', content: 'List.' }] };
  for (let count = 0; count < 30; count++) await (await app.post('/v1/chat/completions', turn)).text();
  await go('Compare');
  await click('Label 30 verdicts');
  for (let count = 0; count < 30; count++) {
    await expect(dialog).toContainText('Was this right?');
    await page.keyboard.press('r');
  }
  await expect(dialog).toContainText('Nothing left to label');
  await page.keyboard.press('Escape');
  await click('Promote');
  await expect(page.getByRole('button', { name: 'Demote' })).toBeVisible();

  await app.start();
  await page.reload();
  await expect(page.getByRole('button', { name: 'Demote' })).toBeVisible();
  expect([await app.chat('gpt-5-mini', key), await app.chat('gpt-5-mini')]).toEqual([429, 200]);
  await go('Usage');
  await expect(page.locator('main')).toContainText('$1.50');
  await screenshots(page, 'first-day-usage');
  await go('Requests');
  await page.getByRole('combobox', { name: 'User' }).selectOption('laptop');
  const [file] = await Promise.all([page.waitForEvent('download'), go('Export CSV')]);
  const [, ...rows] = readFileSync(await file.path(), 'utf8')
    .trim()
    .split('\r\n');
  expect(rows.map((row) => row.split(',')[1])).toEqual(['', '', '', '0.500000', '0.500000']);
});
