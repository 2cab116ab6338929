import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';

test('an export is saved as a file', async ({ desktop, home }) => {
  const ids = [];
  for (let request = 0; request < 30; request++) ids.push((await desktop.chat()).headers.get('x-tandem-request-id'));
  const page = await desktop.window('requests');
  // This stands in for the save dialog.
  const saved = desktop.electron.evaluate(
    ({ session }, path) =>
      new Promise((resolve) =>
        session.defaultSession.once('will-download', (_event, download) => {
          const name = download.getFilename();
          download.setSavePath(path);
          download.once('done', (_done, outcome) => resolve({ name, outcome }));
        }),
      ),
    join(home, 'export.csv'),
  );
  await page.getByRole('link', { name: 'CSV' }).click();
  expect(await saved).toEqual({ name: expect.stringMatching(/\.csv$/), outcome: 'completed' });
  const csv = readFileSync(join(home, 'export.csv'), 'utf8');
  expect(ids.filter((id) => !csv.includes(id))).toEqual([]);
});

test('every screen loads in the window without a fault', async ({ desktop }) => {
  await desktop.chat({ stream: true }).then((answer) => answer.text());
  const page = await desktop.window('usage');
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.reload();
  await expect(page.locator('.recharts-bar-rectangle path').first()).toBeVisible();
  const links = await page.getByRole('navigation').first().getByRole('link').all();
  expect(links.length).toBeGreaterThan(8);
  for (const link of links) {
    await link.click();
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    await page.screenshot({ path: test.info().outputPath(`${await link.innerText()}.png`) });
  }
  expect(faults).toEqual([]);
});

test('the theme reaches the window frame and outlasts a restart', async ({ launch }) => {
  const themeOf = ({ electron }) => electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource);
  const first = await launch();
  const page = await first.window('settings');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect.poll(() => themeOf(first)).toBe('dark');
  await first.quit();
  const second = await launch();
  await expect.poll(() => themeOf(second)).toBe('dark');
});

test('closing, reloading and quitting ask before they lose what was typed', async ({ desktop }) => {
  const page = await desktop.window('settings');
  const host = page.getByLabel('Listen on');
  await host.fill('127.0.0.2');
  await expect(page.getByText('Unsaved changes')).toBeVisible();
  const close = () => desktop.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  const reload = () =>
    desktop.electron.evaluate(({ Menu }) => {
      const view = Menu.getApplicationMenu().items.find(({ label }) => label === '&View');
      view.submenu.items[0].click();
    });
  for (const leave of [close, reload, () => desktop.clickInTray('Quit')]) {
    await leave();
    expect(await desktop.answerDialog(0)).toContain('Leave without saving?');
    await expect(host).toHaveValue('127.0.0.2');
  }

  await reload();
  await desktop.answerDialog(1);
  await expect(host).toHaveValue('127.0.0.1');
  await host.fill('127.0.0.2');
  await expect(page.getByText('Unsaved changes')).toBeVisible();
  const closed = page.waitForEvent('close');
  await close();
  await desktop.answerDialog(1);
  await closed;
  await desktop.quit();
});

test('reloaded and closed windows leave no event stream behind', async ({ desktop }) => {
  const openPorts = () =>
    desktop.electron.evaluate(() => process.getActiveResourcesInfo().filter((kind) => kind === 'MessagePort').length);
  const page = await desktop.window('backends');
  await expect(page.getByRole('switch')).toBeChecked();
  const withWindow = await openPorts();
  for (let reload = 0; reload < 3; reload++) {
    await page.reload();
    await expect(page.getByRole('switch')).toBeChecked();
  }
  await expect.poll(openPorts).toBeLessThanOrEqual(withWindow);
  await desktop.closeWindow();
  await expect.poll(openPorts).toBeLessThan(withWindow);
});

test('the page has the bridge, and no Node, permission, inline script or network', async ({ desktop, engine }) => {
  let reached = 0;
  engine.pages.set('/page', () => ({ json: ++reached }));
  const elsewhere = new URL('/page', engine.url).href;
  const page = await desktop.window();

  const abilities = await page.evaluate(async (url) => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ranInline = true' }));
    return {
      bridge: Object.keys(window.tandem),
      node: [typeof require, typeof process],
      ranInline: 'ranInline' in window,
      notifications: await Notification.requestPermission(),
      fetched: await fetch(url, { mode: 'no-cors' }).then(Boolean, () => false),
      outsideScreens: (await fetch('/..%2fmain%2findex.js')).status,
    };
  }, elsewhere);
  expect(abilities).toEqual({
    bridge: ['startsAtLogin', 'setStartAtLogin', 'setTheme', 'setUnsaved', 'showDataFolder'],
    node: ['undefined', 'undefined'],
    ranInline: false,
    notifications: 'denied',
    fetched: false,
    outsideScreens: 404,
  });
  expect(reached).toBe(0);
});

test('the window stays on its screens, and only web links go to the browser', async ({ desktop, engine }) => {
  const page = await desktop.window('backends');
  await desktop.electron.evaluate(({ shell, BrowserWindow }) => {
    Object.assign(observed, { opened: [], stopped: [] });
    shell.openExternal = async (url) => observed.opened.push(url);
    const { webContents } = BrowserWindow.getAllWindows()[0];
    webContents.on('will-navigate', (event, url) => observed.stopped.push(event.defaultPrevented && url));
  });
  await page.evaluate(
    (url) => [window.open('app://tandem/'), window.open('x-other:thing'), window.open(url)].length,
    engine.url,
  );
  await expect.poll(() => desktop.electron.evaluate(() => observed.opened)).toEqual([engine.url]);
  expect(await desktop.focusedWindows()).toHaveLength(1);

  for (const url of [engine.url, 'app://tandem/v1/status']) {
    await page.evaluate((target) => location.assign(target), url);
    await expect.poll(() => desktop.electron.evaluate(() => observed.stopped)).toContain(url);
  }
  expect(await page.evaluate(() => location.href)).toBe('app://tandem/#/backends');
});
