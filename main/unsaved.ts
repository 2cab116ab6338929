import { type BrowserWindow, dialog } from 'electron';

/** The window whose page holds changes that are not saved. */
let holder: BrowserWindow | undefined;

export function setUnsaved(window: BrowserWindow | undefined): void {
  holder = window;
}

export function hasUnsaved(): boolean {
  return holder !== undefined;
}

/** Calls `leave` at once, or when the user has agreed to lose what was typed. */
export async function confirmLeaving(leave: () => unknown): Promise<void> {
  if (holder) {
    holder.show();
    const { response } = await dialog.showMessageBox(holder, {
      type: 'question',
      message: 'Leave without saving?',
      detail: 'Your changes on this screen will be lost.',
      buttons: ['Cancel', 'Leave'],
      cancelId: 0,
    });
    if (response === 0) return;
    holder = undefined;
  }
  await leave();
}

/** A page's own `beforeunload` would only refuse, without a word. */
export function guardUnsaved(window: BrowserWindow): void {
  window.on('close', (event) => {
    if (!holder) return;
    event.preventDefault();
    void confirmLeaving(() => window.close());
  });
  window.on('closed', () => setUnsaved(undefined));
  window.webContents.on('did-navigate', () => setUnsaved(undefined));
}
