import { app, clipboard, dialog, Menu, powerMonitor, Tray } from 'electron';
import { messageOf } from '../proxy-core/base/error-message';
import { accepted } from '../proxy-core/contract/api-error';
import type { BackendFields } from '../proxy-core/contract/config';
import type { BackendView } from '../proxy-core/contract/config-api';
import { nameOf } from '../proxy-core/contract/format';
import { CLOUD_NOTICE } from '../proxy-core/contract/modes';
import type { Mode } from '../proxy-core/contract/switches';
import type { CoreLink } from './core-link';
import { trayIcon } from './icons';
import { notify } from './notify';
import { TrayFeed } from './tray-feed';
import { openAndQuit, type TrayActions, trayMenu } from './tray-menu';
import { addressLine, type Mood, moodOf, type TrayState, todayLine } from './tray-summary';
import { showWindow } from './window';

/** The icon and its menu, kept in step with the core. */
export class AppTray {
  private mood: Mood = 'paused';
  private readonly tray = new Tray(trayIcon(this.mood));
  private state?: TrayState;
  /** Replacing a menu closes it on some desktops, so one that would look the same is left alone. */
  private shownMenu = '';

  private readonly actions: TrayActions = {
    open: showWindow,
    copy: (text) => void clipboard.writeText(text),
    setEnabled: (backend, enabled) => void this.change(backend, { enabled }),
    setMode: (backend, mode) => void this.changeMode(backend, mode),
    quit: () => app.quit(),
  };

  constructor(private readonly link: CoreLink) {
    this.tray.setContextMenu(Menu.buildFromTemplate(openAndQuit(this.actions)));
    const feed = new TrayFeed(link.api, (state) => this.show(state));
    link.on('connected', () => feed.refresh());
    link.on('live', (event) => event.type === 'changed' && feed.changed(event.topic));
    // Timers stand still during sleep, so midnight may have passed unseen.
    powerMonitor.on('resume', () => feed.refresh());
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.tray.on('click', () => showWindow());
  }

  private show(state: TrayState): void {
    this.state = state;
    const mood = moodOf(state);
    if (mood !== this.mood) this.tray.setImage(trayIcon(mood));
    this.mood = mood;

    const template = trayMenu(state, this.actions);
    const look = JSON.stringify(template);
    if (look === this.shownMenu) return;
    this.shownMenu = look;
    this.tray.setContextMenu(Menu.buildFromTemplate(template));
    this.tray.setToolTip([app.name, addressLine(state.status), todayLine(state.today)].join('\n'));
  }

  /** A click moves its tick at once, also when nothing comes of it. */
  private undoClick(): void {
    this.shownMenu = '';
    if (this.state) this.show(this.state);
  }

  private async change(backend: BackendView, fields: Partial<BackendFields>): Promise<void> {
    const path = `/v1/config/backends/${backend.id}`;
    const headers = { 'content-type': 'application/json' };
    try {
      const answer = await accepted(
        await this.link.api({ path, method: 'PATCH', headers, body: JSON.stringify(fields) }),
      );
      await answer.body?.cancel();
    } catch (error) {
      this.undoClick();
      notify({ title: `${nameOf(backend)} was not changed`, body: messageOf(error), screen: 'backends' });
    }
  }

  private async changeMode(backend: BackendView, harness: Mode): Promise<void> {
    if (harness === backend.harness) return;
    const charges = this.state?.config.kinds.some((kind) => kind.id === backend.kind && kind.cloud);
    if (charges && backend.harness === 'off' && !(await acceptsCharges(backend, harness))) return this.undoClick();
    await this.change(backend, { harness });
  }
}

async function acceptsCharges(backend: BackendView, mode: Mode): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: `Set the conductor to ${mode} for ${nameOf(backend)}?`,
    detail: CLOUD_NOTICE,
    buttons: ['Cancel', 'Set'],
    cancelId: 0,
  });
  return response === 1;
}
