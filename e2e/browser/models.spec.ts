import { expect, expectAccessible, screenshots, test } from './fixtures';

const modelsOf = async (app, id) => (await app.api('GET', `/v1/config/backends/${id}`)).model_rows;

test('400 models stay usable', async ({ page, app, open, addBackend }) => {
  const models = Array.from({ length: 400 }, (_, index) => ({ id: `vendor/model-${index}`, context_length: 131_072 }));
  await addBackend({}, { models });
  await open('/backends/box/models');
  await expect(page.getByRole('button', { name: 'vendor/model-0' })).toBeVisible();
  expect(await page.getByRole('row').count()).toBeLessThan(50);

  // Quick changes in a row must not conflict with each other.
  await page.getByRole('switch', { name: /^Offer/ }).evaluateAll((switches) => {
    for (const toggle of switches.slice(0, 3)) toggle.click();
  });
  await expect.poll(async () => (await modelsOf(app, 'box')).filter((model) => !model.enabled).length).toBe(3);
  await expectAccessible(page);
  await screenshots(page, 'models-400');

  await page.getByRole('region', { name: 'Models, scrollable' }).press('End');
  await expect(page.getByRole('button', { name: 'vendor/model-399' })).toBeInViewport();
  await page.getByLabel('Search models').fill('MODEL 217');
  await page.getByRole('button', { name: 'vendor/model-217' }).press('Enter');
  await page.getByLabel('Public id').fill('coder');
  await page.getByLabel('Context length').fill('32768');
  const suggested = page.getByRole('dialog').locator('datalist option');
  await expect(suggested).toHaveCount(100);
  await page.getByRole('combobox', { name: 'Fallbacks' }).fill('model-399');
  await expect(suggested).toHaveAttribute('value', 'box/vendor/model-399');
  await page.getByRole('combobox', { name: 'Fallbacks' }).fill('box/vendor/model-5');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await modelsOf(app, 'box'))[217]).toMatchObject({
    public_id: 'coder',
    context_length: 32_768,
    fallback: ['box/vendor/model-5'],
    price: null,
  });
  expect(await app.chat('coder')).toBe(200);
});

test('prices come from the list on a click, or are typed with their off-peak rates', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  const listed = (await app.api('GET', '/v1/config/prices/seed')).providers.deepseek;
  const [first, second] = Object.keys(listed);
  await addBackend(
    { id: 'cloud', kind: 'deepseek', key: 'sk-0123456789abcdef' },
    { models: [first, second, 'unlisted'] },
  );
  await open('/backends/cloud/models');
  await expect(page.getByRole('button', { name: 'Apply 2 list prices' })).toBeVisible();
  await screenshots(page, 'models-unpriced');
  await page
    .getByRole('button', { name: /^Use \$/ })
    .first()
    .click();
  await page.getByRole('button', { name: 'Apply 1 list price' }).click();
  await expect
    .poll(async () => (await modelsOf(app, 'cloud')).map(({ price }) => price))
    .toEqual([listed[first], listed[second], null]);

  await page.getByRole('button', { name: 'unlisted' }).click();
  const field = (name) => page.getByLabel(name, { exact: true });
  await field('Input').pressSequentially('0.30');
  await field('Off-peak output').fill('0.6');
  await page.keyboard.press('Enter');
  await expect(field('Output')).toHaveAccessibleDescription('Fill this in');
  await expect(field('Input')).toHaveValue('0.30');
  await expectAccessible(page);
  await screenshots(page, 'model-editor');
  await page.getByText('Long prompts, audio').click();
  await field('A prompt is long above').pressSequentially('200,000');
  await field('Long input').fill('0.5');
  await field('Web search').fill('10');
  await field('Tier flex').fill('0.5');
  await screenshots(page, 'model-other-rates');
  await field('Output').fill('$1.2');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row', { name: 'unlisted' })).toContainText('$0.30 / $1.20');
  expect((await modelsOf(app, 'cloud'))[2].price).toMatchObject({
    input: 0.3,
    cached_input: null,
    output: 1.2,
    offpeak: { input: null, output: 0.6 },
    long_prompt: { above_tokens: 200_000, input: 0.5 },
    extras: { web_search: 10 },
    tiers: { flex: 0.5 },
  });
});
