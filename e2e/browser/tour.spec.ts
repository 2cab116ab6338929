import { expect, expectAccessible, screenshots, test } from './fixtures';

const SCREENS = ['backends', 'routing', 'users', 'budgets', 'audit', 'settings'];

async function visit(page, open, routes: string[], suffix: string) {
  for (const route of routes) {
    await open(`/${route}`);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
    await expectAccessible(page);
    await screenshots(page, `${route.replaceAll('/', '-')}-${suffix}`);
  }
}

test('each screen is accessible and fits, with nothing in it', async ({ page, open }) => {
  await visit(page, open, [...SCREENS, 'backends/gone', 'nowhere'], 'empty');
});

test('each screen is accessible and fits, with five backends in use', async ({ page, app, open, addBackend }) => {
  const key = 'sk-0123456789abcdef';
  const add = (fields, models) => addBackend(fields, { models });
  await add({ id: 'ollama', kind: 'ollama', label: 'Ollama', harness: 'shadow' }, [
    'qwen3:8b',
    'gemma3:12b',
    'nomic-embed-text',
  ]);
  await add({ id: 'deepseek', kind: 'deepseek', label: 'DeepSeek', key, budget: { usd: 2, period: 'day' } }, [
    'deepseek-flash',
  ]);
  await add({ id: 'openai', kind: 'openai', key, enabled: false, budget: { usd: 50, period: 'month' } }, [
    'gpt-5',
    'gpt-5-mini',
  ]);
  const label = 'The big box in the basement, with two cards and a rather long name';
  await add({ id: 'rack', kind: 'vllm', label, fallback: ['ollama/qwen3:8b', 'deepseek'] }, [
    'Qwen/Qwen3-Coder-30B-A3B-Instruct',
  ]);
  await (await add({ id: 'studio', kind: 'lmstudio', label: 'Studio' }, ['devstral-small'])).close();
  await app.api('POST', '/v1/config/backends/studio/test');
  await app.api('PUT', '/v1/config/backends/deepseek/models/deepseek-flash', { price: { input: 41_230, output: 0 } });
  await app.api('PUT', '/v1/config/rules', {
    rules: [
      { pattern: 'claude-*', backend: 'rack' },
      { pattern: 'gpt-*', backend: 'openai', enabled: false },
    ],
  });
  await app.api('POST', '/v1/config/users', { label: 'laptop', budget: { usd: 20, period: 'month' } });
  const ci = await app.api('POST', '/v1/config/users', {
    label: 'ci',
    models: ['deepseek-*', 'ollama/*'],
    budget: { usd: 1.5, period: 'day' },
  });
  await app.api('POST', '/v1/config/users', { label: 'open-webui', enabled: false });
  for (let sent = 0; sent < 4; sent++) expect(await app.chat('deepseek-flash', ci.key)).toBe(200);

  await visit(page, open, [...SCREENS, 'backends/rack', 'backends/studio/models', 'backends/ollama/conductor'], 'full');
});

test('the keyboard can skip the navigation', async ({ page, open }) => {
  await open('/users');
  await expect(page.getByText('No keys yet')).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: 'Skip to content' })).toBeInViewport();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: 'New key' })).toBeFocused();
});
