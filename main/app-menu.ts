import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { confirmLeaving } from './unsaved';

const RELOAD: MenuItemConstructorOptions = {
  label: 'Reload',
  accelerator: 'CmdOrCtrl+R',
  click: () => confirmLeaving(() => BrowserWindow.getAllWindows()[0]?.reload()),
};

/** macOS takes copy and paste from this menu; elsewhere it is the way to quit without a tray. */
export function installAppMenu(): void {
  const start: MenuItemConstructorOptions[] =
    process.platform === 'darwin'
      ? [{ role: 'appMenu' }, { role: 'fileMenu' }]
      : [{ label: '&File', submenu: [{ role: 'close' }, { role: 'quit', accelerator: 'Ctrl+Q' }] }];
  const view = [RELOAD, ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'] as const).map((role) => ({ role }))];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([...start, { role: 'editMenu' }, { label: '&View', submenu: view }, { role: 'windowMenu' }]),
  );
}
