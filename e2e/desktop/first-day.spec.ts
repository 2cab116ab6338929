import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemKeychain } from '../../proxy-core/config/keychain';
import { expect, PRICE, test } from './fixtures';

const KEY = 'sk-desktop-7f3a9c1e5b2d4860';

test('add a backend, relay, read the cost, untick it, restart and find everything', async ({
  launch,
  startEngine,
  env,
}) => {
  const engine = await startEngine({ key: KEY });
  const first = await launch();
  const page = await first.window('backends');
  await first.expectInTray('Add a backend…');

  await test.step('add a backend with a key and a price in the window', async () => {
    await page.getByRole('button', { name: 'Add backend' }).click();
    await page.getByLabel('Kind').selectOption('vllm');
    await page.getByLabel('URL', { exact: true }).fill(engine.url);
    await page.getByLabel('API key').fill(KEY);
    await page.getByLabel('Label').fill('R&D box');
    await page.getByRole('button', { name: 'Add', exact: true }).click();
    await page.getByRole('table', { name: 'Models' }).getByText('m', { exact: true }).first().click();
    await page.getByLabel('Input', { exact: true }).fill(String(PRICE.input));
    await page.getByLabel('Output', { exact: true }).fill(String(PRICE.output));
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await first.expectInTray('[x] R&&D box — up');
    await first.expectIcon('idle');
  });

  await test.step('relay, and see the cost arrive in the window and the tray', async () => {
    await first.clickInTray('Today');
    await expect(page.getByRole('heading', { name: 'Usage', exact: true })).toBeVisible();
    expect(await (await first.chat({ stream: true })).text()).toContain(' there');
    await expect(page.getByRole('main').getByText('$0.02', { exact: true }).first()).toBeVisible();
    await first.expectInTray('Today: 12 tokens · $0.02');
  });

  await test.step('untick it in the tray and be refused', async () => {
    await first.window('backends');
    await expect(page.getByRole('switch')).toBeChecked();
    await first.clickInTray('R&&D box');
    await expect(page.getByRole('switch')).not.toBeChecked();
    await first.expectIcon('paused');
    const refused = await first.chat();
    expect([refused.status, engine.requests.length]).toEqual([503, 1]);
  });

  await first.quit();

  await test.step('the master key is in the keyring, and no file holds the backend’s key', async () => {
    const dataDir = env.TANDEM_DATA_DIR;
    expect(await systemKeychain({ create: false }).read()).toMatch(/^\S{43,}$/);
    expect(existsSync(join(dataDir, 'secrets.key'))).toBe(false);
    const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(KEY))).toEqual([]);
  });

  await test.step('restart, tick it in the window, and relay with the stored key', async () => {
    const second = await launch();
    await second.expectInTray('[ ] R&&D box — off');
    await second.expectInTray('Today: 12 tokens · $0.02');
    await (await second.window('backends')).getByRole('switch').click();
    await second.expectInTray('[x] R&&D box — up');
    expect((await second.chat()).status).toBe(200);
    await second.expectInTray('Today: 24 tokens · $0.04');
  });
});
