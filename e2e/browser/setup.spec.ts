import { DETECTION, expect, expectAccessible, screenshots, test } from './fixtures';

const USUAL_PORTS = { ollama: 11_434, lmstudio: 1234, llamacpp: 8080, vllm: 8000, sglang: 30_000 };

test('a newcomer with Ollama has a working address in two clicks', async ({
  page,
  context,
  app,
  open,
  startEngine,
}) => {
  // Detection knocks at every usual port, so the test holds them all. Only Ollama's answers as an engine.
  const [ollama, ...others] = await Promise.all(Object.values(USUAL_PORTS).map((port) => startEngine({ port })));
  for (const other of others) other.pages.set('/v1/models', { status: 404, json: {} });
  ollama.models = ['qwen3:8b', 'gemma3:12b'];
  await page.unroute(DETECTION);
  await context.grantPermissions(['clipboard-read']);

  await open('/');
  await expect(page).toHaveURL(/#\/setup$/);
  const rows = page.getByRole('list', { name: 'Backends and engines' }).getByRole('listitem');
  await expect(rows).toHaveText([/Ollama is running here/]);
  await screenshots(page, 'setup-found');

  await page.getByRole('button', { name: 'Add Ollama' }).click();
  await page.getByRole('button', { name: 'Copy address' }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${app.url}/v1`);
  expect(await app.chat('qwen3:8b')).toBe(200);
  await expect(rows).toHaveText([/Ollama.*qwen3:8b, gemma3:12b.*Up/, /No other engine/]);

  await page.getByRole('button', { name: 'Send a test message' }).click();
  await expect(page.getByText('Hello there')).toBeVisible();
  await expect(page.getByRole('figure')).toContainText(`${app.url}/v1/chat/completions`);
  await expectAccessible(page);
  await screenshots(page, 'setup-done');

  ollama.next({ status: 500, json: { error: { message: 'out of memory' } } });
  await page.getByRole('button', { name: 'Send a test message' }).click();
  await expect(page.getByRole('alert')).toContainText('out of memory');

  await open('/');
  await expect(page).toHaveURL(/#\/usage$/);
});

test('a cloud preset fills in its URL and asks only for the key', async ({ page, app, open, startEngine }) => {
  const cloud = await startEngine({ models: ['deepseek-flash'], key: 'sk-right-0123456789' });
  await open('/setup');
  await expect(page.getByText('No engine found on this computer')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'setup-empty');

  await page.getByRole('button', { name: 'DeepSeek' }).click();
  await expect(page.getByLabel('URL', { exact: true })).toHaveValue(/^https:\/\/api\.deepseek\.com/);
  await expect(page.getByLabel('API key')).toBeFocused();
  await page.getByLabel('URL', { exact: true }).fill(cloud.url);
  await page.getByLabel('API key').fill('sk-right-0123456789');
  await page.keyboard.press('Enter');

  await expect(page.getByRole('combobox', { name: 'Model' })).toContainText('deepseek-flash');
  expect(await app.chat('deepseek-flash')).toBe(200);
});
