import { setTimeout as sleep } from 'node:timers/promises';
import { app, BrowserWindow, dialog, session } from 'electron';
import { messageOf } from '../proxy-core/base/error-message';
import { StartError } from '../proxy-core/contract/start';
import type { CoreLink } from './core-link';
import { keychainIsWaiting } from './host-keychain';
import { confirmLeaving } from './unsaved';

/** Far longer than the core's own drain, so it ends only a core that is stuck. */
const QUIT_LIMIT_MS = 30_000;

function exit(code: number): void {
  // Node would wait for the keychain's answer, which may never come.
  if (keychainIsWaiting()) process.kill(process.pid, 'SIGKILL');
  app.exit(code);
}

export function drainBeforeQuit(link: CoreLink): void {
  const quit = async () => {
    // Merely asked to close, a window that is still loading can miss the request and stall the quit.
    for (const window of BrowserWindow.getAllWindows()) window.destroy();
    session.defaultSession.flushStorageData();
    await Promise.race([link.close(), sleep(QUIT_LIMIT_MS)]);
    exit(0);
  };
  app.on('before-quit', (event) => {
    event.preventDefault();
    void confirmLeaving(quit);
  });
  // Left to Chromium, a second signal would cut the drain short, and Ctrl-C under npm sends two. Nobody is asked.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, quit);
}

export async function giveUp(error: unknown): Promise<void> {
  console.error(error instanceof StartError ? error.message : error);
  await app.whenReady();
  await dialog.showMessageBox({ type: 'error', message: 'Tandem Dash cannot run', detail: messageOf(error) });
  exit(1);
}
