import type { MenuItemConstructorOptions as Item } from 'electron';
import type { BackendView } from '../proxy-core/contract/config-api';
import type { BackendHealth } from '../proxy-core/contract/fleet';
import { nameOf, plural } from '../proxy-core/contract/format';
import { MODES } from '../proxy-core/contract/modes';
import type { Mode } from '../proxy-core/contract/switches';
import { addressLine, type TrayState, todayLine } from './tray-summary';

export interface TrayActions {
  open(screen?: string): void;
  copy(text: string): void;
  setEnabled(backend: BackendView, enabled: boolean): void;
  setMode(backend: BackendView, mode: Mode): void;
  quit(): void;
}

const HEALTH: Record<BackendHealth['state'], string> = {
  unknown: 'checking',
  up: 'up',
  down: 'down',
  off: 'off',
  locked: 'key locked',
};
const MODE_LABELS: Record<Mode, string> = { off: 'Off', shadow: 'Shadow', on: 'On' };
const SEPARATOR: Item = { type: 'separator' };

/** A menu reads `&` as the mark of a shortcut and a tab as the start of a column. */
function asText(label: string): string {
  return label.replace(/\p{Cc}+/gu, ' ').replaceAll('&', '&&');
}

export function trayMenu(state: TrayState, actions: TrayActions): Item[] {
  const { status, config } = state;
  const link = (label: string, screen: string): Item => ({ label: asText(label), click: () => actions.open(screen) });
  const backends: Item[] =
    config.backends.length === 0
      ? [link('Add a backend…', 'setup')]
      : [
          ...config.backends.map((backend) => tick(backend, actions)),
          { label: 'Conductor', submenu: config.backends.map((backend) => modeChoice(backend, actions)) },
        ];
  return [
    link(addressLine(status), 'settings'),
    link(todayLine(state.today), 'usage'),
    link(status.running > 0 ? `${plural(status.running, 'request')} running` : 'No requests running', 'requests'),
    ...(status.dropped_rows > 0 ? [link(`${plural(status.dropped_rows, 'request')} not recorded`, 'usage')] : []),
    ...(status.damaged_databases > 0 ? [link('A database was damaged: restore it…', 'settings')] : []),
    SEPARATOR,
    ...backends,
    SEPARATOR,
    { label: 'Copy base URL', enabled: !status.listen_error, click: () => actions.copy(status.base_url) },
    ...openAndQuit(actions),
  ];
}

/** All that the menu has until the core has answered. */
export function openAndQuit(actions: TrayActions): Item[] {
  return [
    { label: 'Open Tandem Dash', click: () => actions.open() },
    { label: 'Quit', click: () => actions.quit() },
  ];
}

/** An item whose field a variable sets is greyed, and names the variable. */
function lockable(label: string, variable: string | undefined): Item {
  return { label: asText(variable ? `${label} (set by ${variable})` : label), enabled: !variable };
}

function tick(backend: BackendView, actions: TrayActions): Item {
  return {
    ...lockable(`${nameOf(backend)} — ${HEALTH[backend.health.state]}`, backend.locks.enabled),
    type: 'checkbox',
    checked: backend.enabled,
    click: () => actions.setEnabled(backend, !backend.enabled),
  };
}

function modeChoice(backend: BackendView, actions: TrayActions): Item {
  return {
    ...lockable(`${nameOf(backend)} — ${backend.harness}`, backend.locks.harness),
    submenu: MODES.map((mode) => ({
      label: MODE_LABELS[mode],
      type: 'radio',
      checked: mode === backend.harness,
      click: () => actions.setMode(backend, mode),
    })),
  };
}
