import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { putFile } from './steps';

const run = promisify(execFile);
const CODEX = '# my settings\nmodel = "big"\n\n[mcp_servers.docs]\ncommand = "docs"\n';

const serving = (...ids) => ({ models: ids.map((id) => ({ id, max_model_len: 40_960 })) });

test('shows the change, applies it and undoes it', async ({ page, app, open, addBackend }) => {
  const config = putFile(app.home, '.codex/config.toml', CODEX);
  putFile(app.home, '.qwen/settings.json', '{"model": ');
  await open('/connect');
  const codex = page.getByRole('listitem', { name: 'Codex' });
  await expect(codex.getByRole('button', { name: 'Connect' })).toBeDisabled();
  await expect(page.getByRole('listitem', { name: 'Qwen Code' })).toContainText('not valid JSON');

  await addBackend({ kind: 'generic' }, serving('nomic-embed-text', 'small', 'coder'));
  await codex.getByRole('button', { name: 'Connect' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel('Model', { exact: true })).toHaveValue('small');
  await dialog.getByLabel('Model', { exact: true }).selectOption('coder');
  await expect(dialog).toContainText('+model_context_window = 40960');
  await dialog.getByLabel('Context length').fill('32,768');
  await dialog.getByRole('switch', { name: 'A key of its own' }).click();
  await expect(dialog).toContainText('gets a key of its own');
  await expect(dialog).toContainText('+model_context_window = 32768');
  expect(readFileSync(config, 'utf8')).toBe(CODEX);
  await expectAccessible(page);
  await screenshots(page, 'connect-change');

  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect(codex).toContainText('Connected');
  expect(await app.chat('coder', /tdm-\w+/.exec(readFileSync(config, 'utf8'))[0])).toBe(200);
  await expectAccessible(page);
  await screenshots(page, 'connect');

  await codex.getByRole('button', { name: 'Update' }).click();
  await expect(dialog.getByLabel('Model', { exact: true })).toHaveValue('coder');
  await page.keyboard.press('Escape');

  await codex.getByRole('button', { name: 'Undo' }).click();
  await dialog.getByRole('button', { name: 'Undo' }).click();
  await expect(codex).not.toContainText('Connected');
  expect(readFileSync(config, 'utf8')).toBe(CODEX);
  expect((await app.api('GET', '/v1/config/users')).data).toEqual([]);
});

test('the snippets run as shown, whatever the model is called', async ({ page, open, addBackend }) => {
  const model = `it's "$(echo x)" \`y\` \\ <b>`;
  const engine = await addBackend({ kind: 'generic' }, serving(model));
  await open('/connect');
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue(/echo/);

  const node = [process.execPath, '--input-type=module', '-e'];
  for (const [tab, [program, ...args]] of Object.entries({
    curl: ['sh', '-c'],
    'OpenAI JS': node,
    'Anthropic JS': node,
  })) {
    await page.getByRole('tab', { name: tab }).click();
    const code = await page
      .getByRole('figure', { name: `${tab} snippet` })
      .locator('pre')
      .textContent();
    const { stdout } = await run(program, [...args, code], { env: { PATH: process.env.PATH } });
    expect(stdout).toContain('Hello there');
    expect(engine.requests.pop().body.model).toBe(model);
  }
});

test.describe('the command', () => {
  test('works while the proxy is stopped, and the screen can undo it', async ({ page, app, open, addBackend }) => {
    await addBackend({ kind: 'generic' }, serving('coder'));
    await app.stop();
    putFile(app.dataDir, 'tandem.env', `TANDEM_PORT=${new URL(app.url).port}\n`);
    const config = join(app.home, '.claude/settings.json');
    expect(await app.command('connect', 'claude', '--model', 'coder', '--dry-run')).toContain('"40960"');
    expect(existsSync(dirname(config))).toBe(false);
    expect(await app.command('connect', 'claude', '--model', 'coder')).toContain('not running');
    expect(readFileSync(config, 'utf8')).toContain(`"${app.url}"`);

    await app.start();
    await open('/connect');
    await page.getByRole('listitem', { name: 'Claude Code' }).getByRole('button', { name: 'Undo' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
    await expect.poll(() => existsSync(config)).toBe(false);
  });

  test("reaches someone else's proxy with a key from a file", async ({ app, addBackend }) => {
    await addBackend({ kind: 'generic' }, serving('coder'));
    const { key } = await app.api('POST', '/v1/config/users', { label: 'laptop' });
    await app.start({ args: ['--no-trust-loopback'] });
    const flags = ['--model', 'box/coder', '--url', `${app.url}/v1/`];
    await expect(app.command('connect', 'pi', ...flags)).rejects.toThrow('asks for a user key');

    const printed = await app.command(
      'connect',
      'pi',
      ...flags,
      '--key-file',
      putFile(app.home, 'key', `\uFEFF${key}\r\n`),
    );
    expect(printed).not.toContain(key);
    const { tandem } = JSON.parse(readFileSync(join(app.home, '.pi/agent/models.json'), 'utf8')).providers;
    expect(tandem).toMatchObject({ baseUrl: `${app.url}/v1`, apiKey: key, models: [{ contextWindow: 40_960 }] });
  });
});
