import { expect, expectAccessible, screenshots, test } from './fixtures';

test('rules are ordered, and the box says where an id goes and why', async ({ page, app, open, startEngine }) => {
  const [first, second] = [await startEngine(), await startEngine({ models: ['n'] })];
  const env = {
    TANDEM_BACKENDS: 'first',
    TANDEM_BACKEND_FIRST_KIND: 'vllm',
    TANDEM_BACKEND_FIRST_URL: first.url,
    TANDEM_ROUTE_1: 'fixed-*=first',
  };
  await app.start({ env });
  await app.api('POST', '/v1/config/backends', { id: 'second', kind: 'vllm', url: second.url, fallback: ['first/m'] });
  await open('/routing');
  const rule = (number) => page.getByRole('listitem', { name: `Rule ${number}` });
  const step = page.locator('[aria-current=step]');
  const verdict = page.getByRole('region', { name: 'Where would' }).getByRole('status');
  const save = page.getByRole('button', { name: 'Save', exact: true });
  await expect(rule(1).getByLabel('Pattern')).toHaveAccessibleDescription('Set by TANDEM_ROUTE_1');
  await page.getByRole('combobox', { name: 'Model id' }).fill('claude-haiku');
  await expect(step).toContainText('Refused');

  await page.getByRole('button', { name: 'Add rule' }).click();
  await page.keyboard.type('claude-*');
  await page.getByRole('button', { name: 'Add rule' }).click();
  await rule(3).getByLabel('Backend').selectOption('second');
  await save.click();
  await expect(rule(3).getByLabel('Pattern')).toHaveAccessibleDescription('Fill this in');
  await rule(3).getByLabel('Pattern').fill('*haiku');
  await save.click();
  await expect(step).toContainText('Rule');
  await expect(verdict).toContainText('claude-*');
  await expect(save).toBeHidden();

  await expect(rule(2).getByRole('button', { name: 'Move up' })).toBeDisabled();
  await rule(3).getByRole('button', { name: 'Move up' }).click();
  await save.click();
  await expect(verdict.getByRole('link')).toHaveText(['second', 'first']);
  expect(await app.chat('claude-haiku')).toBe(200);
  expect(second.requests).toHaveLength(1);
  await expectAccessible(page);
  await screenshots(page, 'routing');

  await rule(2).getByRole('switch').click();
  await rule(3).getByRole('button', { name: 'Remove rule' }).click();
  await save.click();
  await expect(step).toContainText('Refused');
  await expect(save).toBeHidden();

  const [fixed] = (await app.api('GET', '/v1/config/rules')).data;
  await app.api('PUT', '/v1/config/rules', {
    rules: [fixed, { pattern: 'a*', backend: 'first' }, { pattern: 'b*', backend: 'first' }],
  });
  await expect(rule(3).getByLabel('Pattern')).toHaveValue('b*');
  await expect(save).toBeHidden();
});
