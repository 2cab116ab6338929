import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge } from '../proxy-core/contract/desktop';

function forward(channel: keyof DesktopBridge) {
  return (argument?: unknown) => ipcRenderer.invoke(channel, argument);
}

const bridge: DesktopBridge = {
  startsAtLogin: forward('startsAtLogin'),
  setStartAtLogin: forward('setStartAtLogin'),
  setTheme: forward('setTheme'),
  setUnsaved: forward('setUnsaved'),
  showDataFolder: forward('showDataFolder'),
};

contextBridge.exposeInMainWorld('tandem', bridge);
