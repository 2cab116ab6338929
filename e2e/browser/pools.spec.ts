import { expect, expectAccessible, screenshots, test } from './fixtures';
import { answer } from './steps';

test('a pool is offered, made on a click, changed and deleted', async ({ page, app, open, addBackend }) => {
  for (const [id, kind, models] of [
    ['gpu1', 'vllm', ['qwen', 'tiny']],
    ['gpu2', 'sglang', ['qwen']],
    ['laptop', 'ollama', ['qwen:4b']],
    ['cloud', 'openrouter', ['tiny']],
  ]) {
    await addBackend({ id, kind, key: 'sk-0123456789abcdef', models }, { models });
  }
  await open('/routing');
  const pools = page.getByRole('region', { name: 'Pools' });
  const members = pools.getByRole('listitem', { name: 'Pool qwen' }).getByRole('listitem');
  await page.getByRole('combobox', { name: 'Model id' }).fill('qwen');
  await expect(page.locator('[aria-current=step]')).toContainText('Refused');
  await expect(pools.getByRole('status')).toContainText('qwen (gpu1, gpu2)');
  await expect(pools.getByRole('status')).not.toContainText('tiny');
  await screenshots(page, 'pools-offered');

  await page.getByRole('button', { name: 'Pool them' }).click();
  await expect(members).toHaveText([/gpu1 qwen.*Up/, /gpu2 qwen.*Up/]);
  await expect(page.locator('[aria-current=step]')).toContainText('Pool');
  expect(await app.chat('qwen')).toBe(200);
  await expectAccessible(page);
  await screenshots(page, 'pools');

  await page.getByRole('button', { name: 'Edit pool' }).click();
  const field = page.getByRole('combobox', { name: 'Members' });
  await page.getByRole('button', { name: 'Remove gpu2/qwen' }).click();
  await field.fill('laptop/qwen');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(field).toHaveAccessibleDescription(/"laptop\/qwen" is not a known/);
  await field.fill('laptop/qwen:4b');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(members).toHaveText([/gpu1 qwen/, /laptop qwen:4b/]);

  await page.getByRole('button', { name: 'Delete pool' }).click();
  await answer(page, 'Delete');
  await expect(members).toHaveCount(0);

  await open('/backends/gpu1/models?model=tiny');
  await page.getByRole('combobox', { name: 'Pool' }).fill('small');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name: 'tiny' })).toContainText('Pool small');
  expect(await app.chat('small')).toBe(200);
});
