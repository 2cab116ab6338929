import { app, session, shell } from 'electron';
import { APP_URL } from './app-protocol';

/** The page shows our screens and nothing else: no other page, window, device or network address. */
export function lockDown(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.webRequest.onBeforeRequest(
    { urls: ['*://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'] },
    (_request, answer) => answer({ cancel: true }),
  );
  // Chromium would fetch a dictionary for each language.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);

  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-navigate', (event, url) => {
      // A reload counts as a navigation.
      if (url.split('#')[0] !== APP_URL) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      if (/^https?:\/\//.test(url)) shell.openExternal(url).catch(console.error);
      return { action: 'deny' };
    });
  });
}
