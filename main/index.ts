import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, BrowserWindow, dialog, session } from 'electron';
import { readStartup } from '../proxy-core/config/startup';
import { StartError } from '../proxy-core/contract/start';
import { installAppMenu } from './app-menu';
import { registerAppScheme, serveAppScheme } from './app-protocol';
import { attachToOwner } from './attached-core';
import { serveBridge } from './bridge';
import { messageOf } from './connection';
import { CoreLink } from './core-link';
import { hostCore } from './hosted-core';
import { lockDown } from './lock-down';
import { loginItem, startedAtLogin } from './login-item';
import { giveNotices } from './notices';
import { flagsAtLogin, readStartFlags } from './start-flags';
import { AppTray } from './tray';
import { showWindow } from './window';

const SCREENS_DIR = join(__dirname, '../renderer');
/** Longer than the core's own drain; it matters when a start hangs on a keychain prompt. */
const QUIT_LIMIT_MS = 30_000;

async function run(): Promise<void> {
  const { keychain, ...flags } = readStartFlags(process.argv);
  const { dataDir } = readStartup(flags, process.env);
  // Electron keeps its single-instance lock here, which makes it one app per data folder.
  app.setPath('userData', join(dataDir, 'dash-window'));
  if (!app.requestSingleInstanceLock()) {
    console.log('Tandem Dash is already running; its window has been brought to the front.');
    return app.quit();
  }
  registerAppScheme();
  await app.whenReady();

  const link = new CoreLink(
    async () => (await attachToOwner(dataDir)) ?? hostCore({ flags, useKeychain: keychain, dashboardDir: SCREENS_DIR }),
  );
  lockDown();
  serveAppScheme(SCREENS_DIR, link.api);
  serveBridge(dataDir, loginItem(flagsAtLogin(dataDir, flags)));
  installAppMenu();
  new AppTray(link);
  giveNotices(link);
  drainBeforeQuit(link);

  app.on('second-instance', () => showWindow());
  app.on('activate', () => showWindow());
  if (startedAtLogin()) app.dock?.hide();
  else showWindow();
  await link.run();
}

function drainBeforeQuit(link: CoreLink): void {
  app.on('before-quit', async (event) => {
    event.preventDefault();
    // Merely asked to close, a window that is still loading can miss the request and stall the quit.
    for (const window of BrowserWindow.getAllWindows()) window.destroy();
    session.defaultSession.flushStorageData();
    await Promise.race([link.close(), sleep(QUIT_LIMIT_MS)]);
    app.exit();
  });
  // Left to Chromium, a second signal would cut the drain short, and Ctrl-C under npm sends two.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.quit());
}

async function giveUp(error: unknown): Promise<void> {
  const mendable = error instanceof StartError;
  console.error(mendable ? error.message : error);
  await app.whenReady();
  await dialog.showMessageBox({ type: 'error', message: 'Tandem Dash cannot run', detail: messageOf(error) });
  app.exit(mendable ? 2 : 1);
}

app.setName('Tandem Dash');
// Without a listener Electron quits with its last window.
app.on('window-all-closed', () => {});
run().catch(giveUp);
