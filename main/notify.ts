import { Notification } from 'electron';
import { showWindow } from './window';

/** A notification that has been garbage-collected no longer hears its click. */
let latest: Notification | undefined;

export interface Notice {
  title: string;
  body: string;
  /** What a click opens. */
  screen?: string;
}

export function notify({ title, body, screen }: Notice): void {
  console.log(`${title}. ${body}`);
  // Linux's notification servers read the body as markup.
  const text = process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : body;
  latest = new Notification({ title, body: text });
  latest.on('click', () => showWindow(screen)).show();
}
