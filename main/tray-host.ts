import { execFile } from 'node:child_process';

const ASK_FOR_WATCHER = [
  '--session',
  '--print-reply',
  '--dest=org.freedesktop.DBus',
  '/org/freedesktop/DBus',
  'org.freedesktop.DBus.GetNameOwner',
  'string:org.kde.StatusNotifierWatcher',
];

/** On a Linux desktop without a tray, such as plain GNOME, Electron makes an icon all the same and nobody shows it. */
export async function desktopHasTray(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  return new Promise((resolve) => execFile('dbus-send', ASK_FOR_WATCHER, (error) => resolve(!error)));
}
