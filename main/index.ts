import { join } from 'node:path';
import { app } from 'electron';
import { findDataDir } from '../proxy-core/config/paths';
import { installAppMenu } from './app-menu';
import { registerAppScheme, serveAppScheme } from './app-protocol';
import { attachToOwner } from './attached-core';
import { serveBridge } from './bridge';
import { CoreLink } from './core-link';
import { hostCore } from './hosted-core';
import { lockDown } from './lock-down';
import { DEMO_LOGIN_ITEM, loginItem, startedAtLogin } from './login-item';
import { giveNotices } from './notices';
import { drainBeforeQuit, giveUp } from './quit';
import { flagsAtLogin, readStartFlags } from './start-flags';
import { AppTray } from './tray';
import { showWindow } from './window';

const SCREENS_DIR = join(__dirname, '../renderer');

async function run(): Promise<void> {
  const { keychain, ...flags } = readStartFlags(process.argv);
  const dataDir = findDataDir(flags, process.env);
  // Electron keeps its single-instance lock here, which makes it one app per data folder.
  app.setPath('userData', join(dataDir, 'dash-window'));
  if (!app.requestSingleInstanceLock()) {
    console.log('Tandem Dash is already running; its window has been brought to the front.');
    return app.quit();
  }
  // The core starts on its own thread while Chromium does on this one.
  const link = new CoreLink(async () => {
    const owner = await attachToOwner(dataDir);
    if (!owner) return hostCore({ flags, useKeychain: keychain, dashboardDir: SCREENS_DIR });
    // A hosted core checks the variables itself. Here a bad one would show only once the owner has left.
    (await import('../proxy-core/config/startup')).readStartup(flags, process.env);
    return owner;
  });
  registerAppScheme();
  await app.whenReady();

  lockDown();
  serveAppScheme(SCREENS_DIR, link.api);
  serveBridge(dataDir, flags.demo ? DEMO_LOGIN_ITEM : loginItem(flagsAtLogin(dataDir, flags)));
  installAppMenu();
  giveNotices(link);
  // Before the tray, so that the page's process starts meanwhile.
  if (startedAtLogin()) app.dock?.hide();
  else showWindow();
  new AppTray(link);
  drainBeforeQuit(link);

  app.on('second-instance', () => showWindow());
  app.on('activate', () => showWindow());
  await link.run();
}

app.setName('Tandem Dash');
// Windows shows notifications only under the id of the installer's shortcut: `appId` in electron-builder.yml.
if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('dash.tandem.desktop');
// Without a listener Electron quits with its last window.
app.on('window-all-closed', () => {});
run().catch(giveUp);
