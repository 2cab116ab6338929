import { BrowserWindow, ipcMain, nativeTheme, shell } from 'electron';
import { type DesktopBridge, THEMES } from '../proxy-core/contract/desktop';
import { APP_URL } from './app-protocol';
import type { LoginItem } from './login-item';
import { setUnsaved } from './unsaved';

/** What arrives from a page is unknown until checked. */
type Handlers = { [Channel in keyof DesktopBridge]: (argument: unknown) => ReturnType<DesktopBridge[Channel]> };

export function serveBridge(dataDir: string, loginItem: LoginItem): void {
  const handlers: Handlers = {
    startsAtLogin: () => loginItem.isEnabled(),
    async setStartAtLogin(enabled) {
      await loginItem.setEnabled(enabled === true);
      return loginItem.isEnabled();
    },
    async setTheme(wanted) {
      nativeTheme.themeSource = THEMES.find((theme) => theme === wanted) ?? 'system';
    },
    async setUnsaved(unsaved) {
      setUnsaved(unsaved === true ? BrowserWindow.getAllWindows()[0] : undefined);
    },
    async showDataFolder() {
      const failure = await shell.openPath(dataDir);
      if (failure) throw new Error(failure);
    },
  };

  for (const [channel, handle] of Object.entries(handlers)) {
    ipcMain.handle(channel, ({ senderFrame }, argument) => {
      if (!senderFrame?.url.startsWith(APP_URL)) throw new Error('Only the app’s own page may call this');
      return handle(argument);
    });
  }
}
