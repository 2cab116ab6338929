import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { answer } from './steps';

const KEY = 'sk-right-0123456789wxyz';
const BOX = '/v1/config/backends/box';

async function selfSignedServer() {
  const command = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=engine -keyout -';
  const pem = execFileSync('openssl', command.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

test('Test connection names each fault, and saves nothing', async ({ page, app, open, startEngine }) => {
  const engine = await startEngine({ models: ['alpha', 'beta'], key: KEY });
  const stopped = await startEngine();
  await stopped.close();
  await open('/backends');
  await page.getByRole('button', { name: 'Add backend' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Kind').selectOption('vllm');
  await expect(dialog.getByLabel('Id', { exact: true })).toHaveValue('vllm');

  const tryWith = async (url, key, verdict) => {
    await dialog.getByLabel('URL').fill(url);
    await dialog.getByLabel('API key').fill(key);
    await dialog.getByRole('button', { name: 'Test connection' }).click();
    await expect(dialog).toContainText(verdict);
  };
  await tryWith(stopped.url, '', 'Connection refused');
  await tryWith(engine.url, 'sk-wrong', 'Wrong key');
  await tryWith(engine.url.replace('/v1', '/api'), KEY, 'Wrong path');
  const untrusted = await selfSignedServer();
  await tryWith(`https://127.0.0.1:${untrusted.address().port}`, KEY, 'Bad certificate');
  untrusted.close();
  await screenshots(page, 'add-backend-failed');
  await tryWith(engine.url, KEY, /Connected in .* ms · 2 models.*alpha, beta/);
  await expectAccessible(page);
  expect((await app.api('GET', '/v1/config')).backends).toEqual([]);

  await dialog.getByLabel('Id', { exact: true }).fill('My Box');
  await dialog.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(dialog.getByLabel('Id', { exact: true })).toHaveAccessibleDescription(/lower-case/);
  await dialog.getByLabel('Id', { exact: true }).fill('box');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('table', { name: 'Models' })).toContainText('alpha');
  expect(await app.chat('alpha')).toBe(200);
});

test('every field is saved, and the key is write-only', async ({ page, app, open, addBackend }) => {
  const other = await addBackend({ id: 'spare', kind: 'ollama' });
  await addBackend({ key: KEY }, { key: KEY });
  const { sha256_6 } = await app.api('GET', BOX);
  await open('/backends/box');
  const key = page.getByLabel('API key');
  const save = page.getByRole('button', { name: 'Save', exact: true });
  await expect(key).toHaveValue('');
  await expect(key).toHaveAttribute('placeholder', /wxyz$/);
  await expect(key).toHaveAccessibleDescription(new RegExp(sha256_6));

  await page.getByLabel('Label').fill('<b>Rack</b>');
  await page.getByRole('radio', { name: 'Fixed list' }).click();
  await page.getByLabel('Listed models').pressSequentially('one,two');
  await page.getByRole('combobox', { name: 'Fallbacks' }).fill('nowhere');
  await page.getByLabel('Requests at once').fill('4,5');
  await page.getByLabel('Connect timeout').fill('2.5');
  await page.getByLabel('First byte timeout').fill('90');
  await page.getByLabel('Idle timeout').fill('30');
  await page.getByRole('radio', { name: 'Translate' }).click();
  await page.getByRole('switch', { name: 'Ask for token counts' }).click();
  await save.click();
  await expect(page.getByLabel('Requests at once')).toHaveAccessibleDescription(/Enter a number/);
  await expect(page.getByLabel('Requests at once')).toHaveValue('4,5');
  await page.getByLabel('Requests at once').fill('4');
  await save.click();
  await expect(page.getByRole('combobox', { name: 'Fallbacks' })).toHaveAccessibleDescription(/no backend "nowhere"/);
  await expectAccessible(page);
  await screenshots(page, 'backend-errors');

  await page.getByRole('combobox', { name: 'Fallbacks' }).fill('spare/m');
  await save.click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('<b>Rack</b>');
  await expect(save).toBeHidden();
  expect(await app.api('GET', BOX)).toMatchObject({
    models_mode: 'list',
    models: ['one', 'two'],
    fallback: ['spare/m'],
    max_inflight: 4,
    timeout_connect: 2.5,
    timeout_first_byte: 90,
    timeout_idle: 30,
    protocols: 'translate',
    inject_usage: false,
    last4: 'wxyz',
  });

  await page.getByLabel('URL', { exact: true }).fill(other.url);
  await save.click();
  await expect(key).toHaveAccessibleDescription(/Type the key again/);
  await key.fill('sk-second-0123456789abcd');
  await save.click();
  await expect(key).toHaveAttribute('placeholder', /abcd$/);
  await expect(key).toHaveValue('');

  await page.getByRole('button', { name: 'Remove key' }).click();
  await save.click();
  await expect(save).toBeHidden();
  expect(await app.api('GET', BOX)).toMatchObject({ key_set: false, url: other.url });
});

test('a variable locks its field until it goes', async ({ page, app, open, startEngine }) => {
  const { url } = await startEngine();
  const env = {
    TANDEM_BACKENDS: 'box',
    TANDEM_BACKEND_BOX_KIND: 'vllm',
    TANDEM_BACKEND_BOX_URL: url,
    TANDEM_BACKEND_BOX_KEY: KEY,
  };
  await app.start({ env });
  await open('/backends/box');
  const urlField = page.getByLabel('URL', { exact: true });
  await expect(urlField).toBeDisabled();
  await expect(urlField).toHaveAccessibleDescription('Set by TANDEM_BACKEND_BOX_URL');
  await expect(page.getByRole('button', { name: 'Delete backend' })).toBeDisabled();
  await expectAccessible(page);
  await screenshots(page, 'backend-locked');
  await page.getByLabel('Label').fill('Rack');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Rack');

  await app.start();
  await expect(urlField).toBeEnabled();
  await expect(urlField).toHaveValue(url);
  await expect(page.getByLabel('API key')).not.toHaveAttribute('placeholder');
});

test('two editors never overwrite each other unasked', async ({ page, app, open, addBackend }) => {
  await addBackend();
  await open('/backends/box');
  const label = page.getByLabel('Label');
  await label.fill('Mine');

  await app.api('PATCH', BOX, { max_inflight: 3 });
  await expect(page.getByLabel('Requests at once')).toHaveValue('3');
  await expect(label).toHaveValue('Mine');

  await app.api('PATCH', BOX, { label: 'Theirs' });
  await expect(page.getByText('label is now Theirs')).toBeVisible();
  await label.press('Enter');
  await screenshots(page, 'backend-clash');
  expect((await app.api('GET', BOX)).label).toBe('Theirs');
  await page.getByRole('button', { name: 'Save mine instead' }).click();
  await expect.poll(() => app.api('GET', BOX)).toMatchObject({ label: 'Mine', max_inflight: 3 });
  await expect(page.getByText('Unsaved changes')).toBeHidden();

  // The other editor gets in while this save is on its way.
  const saveBehind = async (changes) => {
    const overtake = (route) => app.api('PATCH', BOX, changes).then(() => route.continue());
    await page.route(`**${BOX}`, overtake, { times: 1 });
    await label.press('Enter');
  };
  await label.fill('Second');
  await saveBehind({ max_inflight: 5 });
  await expect(page.getByRole('alert')).toContainText('nothing was saved');
  await expect(label).toHaveValue('Second');
  await saveBehind({ label: 'Quicker' });
  await page.getByRole('button', { name: 'Use theirs' }).click();
  await expect(label).toHaveValue('Quicker');
  expect(await app.api('GET', BOX)).toMatchObject({ label: 'Quicker', max_inflight: 5 });
});

test('a backend is switched off, then deleted with its history kept', async ({ page, app, open, addBackend }) => {
  await addBackend();
  expect(await app.chat('box/m')).toBe(200);
  await open('/backends');
  await expect(page.getByRole('list', { name: 'Backends' })).toContainText('Unpriced1 request today');
  await page.getByRole('switch', { name: 'Use box' }).click();
  await expect(page.getByText('Off', { exact: true })).toBeVisible();
  expect(await app.chat('box/m')).toBe(503);
  await app.api('PATCH', BOX, { enabled: true });
  await expect(page.getByRole('switch', { name: 'Use box' })).toBeChecked();

  await page.getByRole('link', { name: 'box' }).click();
  const remove = page.getByRole('button', { name: 'Delete backend' });
  await remove.click();
  await page.keyboard.press('Escape');
  await expect(remove).toBeFocused();
  await page.keyboard.press('Enter');
  await answer(page, 'Delete');
  await expect(page.getByText('No backends yet')).toBeVisible();
  expect((await app.api('GET', '/v1/usage/requests')).data).toHaveLength(2);
});

test('typed changes outlive a look at the models, and leaving asks first', async ({ page, open, addBackend }) => {
  await addBackend();
  await open('/backends/box');
  await page.getByLabel('Label').fill('Rack');
  const tabs = page.getByRole('navigation', { name: 'Backend', exact: true });
  await tabs.getByRole('link', { name: 'Models' }).click();
  await page.getByRole('link', { name: 'Routing' }).click();
  await answer(page, 'Cancel');
  await tabs.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByLabel('Label')).toHaveValue('Rack');
  await page.getByRole('link', { name: 'Routing' }).click();
  await page.getByRole('button', { name: 'Leave' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Routing');
});

test('Back and a reload ask first too', async ({ page, open, addBackend }) => {
  await addBackend();
  await open('/backends');
  await page.getByRole('link', { name: 'box' }).click();
  await page.getByLabel('Label').fill('Rack');
  await page.goBack();
  await answer(page, 'Cancel');
  await expect(page).toHaveURL(/#\/backends\/box$/);

  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await expect(page.getByLabel('Label')).toHaveValue('Rack');

  await page.goBack();
  await page.getByRole('button', { name: 'Leave' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Backends');
});

test('Auto is explained for the kind', async ({ page, open, addBackend }) => {
  await addBackend({ kind: 'anthropic', key: KEY });
  await open('/backends/box');
  const [messages, responses] = [0, 1].map((row) =>
    page.getByRole('region', { name: 'Protocols' }).getByRole('definition').nth(row),
  );
  await expect(messages).toContainText('The conductor does not act on a cloud’s own route');
  await expect(responses).toContainText('Translated to chat completions, since Anthropic has no such route');
  await page.getByRole('radio', { name: 'Translate' }).click();
  await expect(messages).toHaveText('Translated to chat completions.');
});
