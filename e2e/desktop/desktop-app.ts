import { once } from 'node:events';
import { resolve } from 'node:path';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';

const BUILD_DIR = resolve(process.env.BUILD_DIR ?? 'out');
/** The build, or a package's `app.asar`. */
export const MAIN = process.env.TEST_APP ?? resolve(BUILD_DIR, 'main/index.js');

/** One run of the real app, as a user meets it: a window, a tray and notifications. */
export class DesktopApp {
  readonly exited;
  readonly process;

  private constructor(readonly electron: ElectronApplication) {
    this.process = electron.process();
    this.exited = once(this.process, 'exit').then(([code]) => code);
  }

  static async launch(env, args: string[]): Promise<DesktopApp> {
    return new DesktopApp(
      await _electron.launch({ args: ['-r', resolve(__dirname, 'observer.cjs'), MAIN, ...args], env }),
    );
  }

  async window(screen?: string): Promise<Page> {
    const page = await this.electron.firstWindow();
    page.setDefaultTimeout(15_000);
    await page.waitForURL('app://tandem/**');
    if (screen) await page.evaluate((hash) => location.assign(hash), `#/${screen}`);
    return page;
  }

  /** For each window, whether it is shown and has the focus. */
  focusedWindows(): Promise<boolean[]> {
    return this.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().map((window) => window.isVisible() && window.isFocused()),
    );
  }

  async closeWindow(): Promise<void> {
    const closed = (await this.window()).waitForEvent('close');
    await this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
    await closed;
  }

  /** The tray's top level, a ticked item as `[x] label`. */
  tray(): Promise<string[]> {
    return this.electron.evaluate(() =>
      (observed.menu?.items ?? []).map(({ type, checked, label }) =>
        type === 'checkbox' ? `[${checked ? 'x' : ' '}] ${label}` : label,
      ),
    );
  }

  async expectInTray(line: string): Promise<void> {
    await expect.poll(() => this.tray()).toContain(line);
  }

  /** Goes down the submenus by the start of each label, and clicks the last. */
  async clickInTray(...path: string[]): Promise<void> {
    await expect.poll(async () => (await this.tray()).join('\n')).toContain(path[0]);
    await this.electron.evaluate((_electron, starts) => {
      let item = { submenu: observed.menu };
      for (const start of starts) item = item.submenu.items.find(({ label }) => label.startsWith(start));
      // Later, so that this call is answered even when the click quits.
      setTimeout(() => item.click());
    }, path);
  }

  async expectIcon(name: string): Promise<void> {
    const file = resolve(`resources/icons/${name}${process.platform === 'darwin' ? '-template' : ''}.png`);
    const shows = ({ nativeImage }, path) =>
      observed.icon?.toBitmap().equals(nativeImage.createFromPath(path).toBitmap());
    await expect.poll(() => this.electron.evaluate(shows, file), `the icon is ${name}`).toBe(true);
  }

  notices(): Promise<string[]> {
    return this.electron.evaluate(() => observed.notices.map(({ title, body }) => `${title}: ${body}`));
  }

  /** Waits for a dialog, presses a button and gives the dialog's text. */
  async answerDialog(button = 0): Promise<string> {
    await expect.poll(() => this.electron.evaluate(() => observed.dialogs.length)).toBe(1);
    return this.electron.evaluate((_electron, response) => {
      const { message, detail, answer } = observed.dialogs.pop();
      setTimeout(() => answer({ response }));
      return `${message}\n${detail}`;
    }, button);
  }

  /** The address that the tray shows. */
  async baseUrl(): Promise<string> {
    await expect.poll(async () => (await this.tray())[0]).toMatch(/^http/);
    return (await this.tray())[0];
  }

  async post(path: string, json: unknown, method = 'POST'): Promise<Response> {
    const init = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) };
    return fetch(`${await this.baseUrl()}${path}`, init);
  }

  chat(fields = {}): Promise<Response> {
    return this.post('/chat/completions', { model: 'm', messages: [{ role: 'user', content: 'Hi' }], ...fields });
  }

  async quit(): Promise<void> {
    await this.clickInTray('Quit');
    expect(await this.exited).toBe(0);
  }
}
