import { app } from 'electron';
import { autostartEntry } from './autostart-entry';

export interface LoginItem {
  isEnabled(): Promise<boolean>;
  setEnabled(enabled: boolean): Promise<void>;
}

const AT_LOGIN = '--at-login';

/** macOS passes no arguments to a login item, and has to be asked. */
export function startedAtLogin(): boolean {
  return (
    process.argv.includes(AT_LOGIN) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
  );
}

/** The demo's data folder is gone by the next login, and the real app's entry is not the demo's to change. */
export const DEMO_LOGIN_ITEM: LoginItem = {
  isEnabled: async () => false,
  setEnabled: () => Promise.reject(new Error('The demo does not start at login')),
};

/** The system's switch that starts this app at login with `appArguments`. */
export function loginItem(appArguments: string[]): LoginItem {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), ...appArguments, AT_LOGIN];
  if (process.platform === 'linux') {
    // An AppImage runs from a mount that is gone by the next login.
    const program = (app.isPackaged && process.env.APPIMAGE) || process.execPath;
    const sandbox = process.argv.filter((argument) => argument === '--no-sandbox');
    return autostartEntry([program, ...args, ...sandbox], process.env);
  }

  return {
    isEnabled: async () => app.getLoginItemSettings({ args }).openAtLogin,
    async setEnabled(openAtLogin) {
      if (process.platform === 'darwin' && !app.isPackaged)
        throw new Error('macOS starts only an installed app at login');
      app.setLoginItemSettings({ args, openAtLogin });
    },
  };
}
