import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DONE, delta, finish, usageFrame } from '../../proxy-core/testing/chat-frames';
import { MAIN } from './desktop-app';
import { expect, test } from './fixtures';

test('a closed window is freed, the relay runs on, and a second start brings it back', async ({ desktop, env }) => {
  const program = await desktop.electron.evaluate(() => process.execPath);
  const startAgain = () => promisify(execFile)(program, [MAIN, '--no-sandbox'], { env });

  await desktop.closeWindow();
  expect(await desktop.electron.evaluate(({ webContents }) => webContents.getAllWebContents().length)).toBe(0);
  expect((await desktop.chat()).status).toBe(200);
  await desktop.expectInTray('Today: 12 tokens · $0.02');

  expect((await startAgain()).stdout).toContain('already running');
  await expect.poll(() => desktop.focusedWindows()).toEqual([true]);

  await desktop.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
  await expect.poll(() => desktop.focusedWindows()).toEqual([false]);
  await startAgain();
  await expect.poll(() => desktop.focusedWindows()).toEqual([true]);
});

test('without a tray, closing the window says how to get back', async ({ launch }) => {
  test.skip(process.platform !== 'linux', 'Other systems always have a tray');
  const desktop = await launch({ env: { DBUS_SESSION_BUS_ADDRESS: 'disabled:' }, args: ['--no-keychain'] });
  await desktop.closeWindow();
  await expect.poll(() => desktop.notices()).toEqual([expect.stringContaining('This desktop has no tray')]);
  await desktop.electron.evaluate(() => observed.notices[0].emit('click'));
  await expect.poll(() => desktop.focusedWindows()).toEqual([true]);
});

const WAYS_TO_QUIT = {
  'from the tray': (desktop) => desktop.clickInTray('Quit'),
  'on a repeated signal': async ({ process, electron }) => {
    process.kill('SIGINT');
    await expect.poll(() => electron.windows()).toEqual([]);
    process.kill('SIGINT');
  },
};

for (const [way, quit] of Object.entries(WAYS_TO_QUIT)) {
  test(`a quit ${way} lets a stream end and keeps its row`, async ({ desktop, engine, launch, env }) => {
    const page = await desktop.window();
    const windowClosed = page.waitForEvent('close');
    engine.next({
      steps: [delta({ content: 'Hello' }), () => windowClosed, 500, finish('stop'), usageFrame(10, 2), DONE],
    });
    const answer = await desktop.chat({ stream: true });
    await quit(desktop);
    expect(await answer.text()).toContain(DONE);
    expect(await desktop.exited).toBe(0);
    // The core removes this last of all.
    expect(existsSync(join(env.TANDEM_DATA_DIR, 'dash-owner.json'))).toBe(false);
    await (await launch()).expectInTray('Today: 12 tokens · $0.02');
  });
}

test('a crashed core is restarted and says so, and the window carries on', async ({ launch, engine, startEngine }) => {
  const spare = await startEngine();
  await spare.close();
  const desktop = await launch({ args: ['--port', String(spare.port)] });
  await desktop.post('/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  const page = await desktop.window('backends');
  await expect(page.getByRole('switch')).toBeChecked();
  await desktop.electron.evaluate(() => observed.workers[0].terminate());

  await expect.poll(() => desktop.notices()).toEqual([expect.stringContaining('crashed and was restarted')]);
  expect(await desktop.baseUrl()).toBe(spare.url);
  expect((await desktop.chat({ model: 'box/m' })).status).toBe(200);
  await desktop.clickInTray('box');
  await expect(page.getByRole('switch')).not.toBeChecked();
});

test('a taken port is explained in the window and changed there', async ({ launch, startEngine }) => {
  // If this fails, the port is taken all the same.
  await startEngine({ port: 8484 }).catch(() => {});
  const spare = await startEngine();
  await spare.close();
  const desktop = await launch({ env: { TANDEM_PORT: undefined } });
  const page = await desktop.window('backends');
  const problems = page.getByRole('complementary', { name: 'Problems' });
  await expect(problems).toContainText('8484');
  await desktop.expectIcon('alert');
  expect((await desktop.tray())[0]).toMatch(/^Not listening: .*8484/);
  await page.screenshot({ path: test.info().outputPath('taken-port.png') });

  await page.getByLabel('New port').fill(String(spare.port));
  await page.getByRole('button', { name: 'Use this port' }).click();
  await expect(problems).toBeHidden();
  expect(await desktop.baseUrl()).toBe(spare.url);
  expect((await fetch(`${spare.url}/models`)).status).toBe(200);
});

test('a bad variable is named in a dialog', async ({ launch }) => {
  const desktop = await launch({ env: { TANDEM_PROT: '1' } });
  expect(await desktop.answerDialog()).toMatch(/TANDEM_PROT.*TANDEM_PORT/);
  expect(await desktop.exited).toBe(1);
});

test('a start that the core refuses is explained in a dialog', async ({ launch, home }) => {
  const foreign = join(home, 'notes.db');
  writeFileSync(foreign, 'not a database');
  const desktop = await launch({ args: ['--config-db', foreign] });
  expect(await desktop.answerDialog()).toContain(foreign);
  expect(await desktop.exited).toBe(1);
});

test('the app shows a running server, and takes over when it stops', async ({ launch, app: server, engine }) => {
  await server.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  await server.start({ env: { TANDEM_ADMIN_TOKEN: 'a-long-admin-password-4821' }, args: ['--dashboard-login'] });
  const desktop = await launch({ env: { TANDEM_DATA_DIR: server.dataDir, TANDEM_PORT: new URL(server.url).port } });
  const page = await desktop.window('backends');

  expect(await desktop.baseUrl()).toBe(`${server.url}/v1`);
  expect(await desktop.electron.evaluate(() => observed.workers.length)).toBe(0);
  await page.getByRole('switch').click();
  await desktop.expectInTray('[ ] box — off');

  await server.stop();
  await expect.poll(() => desktop.notices()).toEqual([expect.stringContaining('has taken over')]);
  await desktop.clickInTray('box');
  await expect(page.getByRole('switch')).toBeChecked();
  expect(await server.chat('box/m')).toBe(200);
});

test('quitting an attached app leaves the server running', async ({ launch, app: server }) => {
  const desktop = await launch({ env: { TANDEM_DATA_DIR: server.dataDir } });
  expect(await desktop.baseUrl()).toBe(`${server.url}/v1`);
  await desktop.quit();
  expect(await server.api('GET', '/health')).toMatchObject({ status: 'ok' });
});

test('start at login writes an entry whose command starts the app without a window', async ({ launch, env }) => {
  test.skip(process.platform !== 'linux', 'Elsewhere the switch would change the real login items');
  const entry = join(env.XDG_CONFIG_HOME, 'autostart/tandem-dash.desktop');
  const first = await launch();
  const toggle = (await first.window('settings')).getByRole('switch', { name: 'Start at login' });
  await toggle.click();
  await expect(toggle).toBeChecked();
  await first.quit();

  const [, app, ...args] = [...readFileSync(entry, 'utf8').matchAll(/"(.*?)"/g)].map(([, argument]) => argument);
  expect(require.resolve(app)).toBe(MAIN);
  const atLogin = await launch({ env: { TANDEM_DATA_DIR: undefined, HOME: env.XDG_CONFIG_HOME }, args });
  await atLogin.baseUrl();
  expect(await atLogin.electron.evaluate(({ app }) => app.getPath('userData'))).toContain(env.TANDEM_DATA_DIR);
  expect(await atLogin.focusedWindows()).toEqual([]);

  await atLogin.clickInTray('Open');
  await (await atLogin.window('settings')).getByRole('switch', { name: 'Start at login', checked: true }).click();
  await expect.poll(() => existsSync(entry)).toBe(false);
});
