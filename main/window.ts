import { join } from 'node:path';
import { app, BrowserWindow, Menu, nativeTheme } from 'electron';
import { APP_URL } from './app-protocol';
import { windowIcon } from './icons';
import { guardUnsaved } from './unsaved';

/** Brings the one window to the front, on `screen` if one is named. A closed window is freed, so it may be made anew. */
export function showWindow(screen?: string): void {
  const [open] = BrowserWindow.getAllWindows();
  const window = open ?? createWindow();
  // A load that the next one overtakes rejects.
  if (screen || !open) window.loadURL(screen ? `${APP_URL}#/${screen}` : APP_URL).catch(() => {});
  if (!open) return;
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: app.name,
    icon: windowIcon(),
    width: 1240,
    height: 820,
    minWidth: 900,
    minHeight: 600,
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1211' : '#f3f2ed',
    autoHideMenuBar: true,
    webPreferences: {
      preload: join(__dirname, '../preload/index.js'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  guardUnsaved(window);
  void app.dock?.show();
  window.once('ready-to-show', () => window.show());
  window.once('closed', () => app.dock?.hide());
  window.webContents.on('render-process-gone', () => window.destroy());
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  return window;
}
