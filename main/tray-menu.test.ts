import { expect, test, vi } from 'vitest';
import { trayMenu } from './tray-menu';
import { moodOf, todayLine } from './tray-summary';

const NOTHING = { total_tokens: 0, cost_micros: 0, unpriced: 0, unmeasured: 0 };

function backend(fields = {}) {
  return { id: 'local', label: '', enabled: true, harness: 'off', locks: {}, health: { state: 'up' }, ...fields };
}

function state(backends, status = {}) {
  return {
    status: { base_url: 'http://127.0.0.1:8484/v1', listen_error: null, running: 0, dropped_rows: 0, ...status },
    config: { backends },
    today: NOTHING,
  };
}

const labels = (shown) => trayMenu(shown, {}).flatMap((item) => item.label ?? []);

test('the menu, from top to bottom', () => {
  const off = backend({ id: 'cloud', enabled: false, health: { state: 'off' } });
  expect(labels(state([backend(), off], { running: 2, dropped_rows: 1200 }))).toEqual([
    'http://127.0.0.1:8484/v1',
    'Today: 0 tokens · $0.00',
    '2 requests running',
    '1,200 requests not recorded',
    'local — up',
    'cloud — off',
    'Conductor',
    'Copy base URL',
    'Open Tandem Dash',
    'Quit',
  ]);
});

test('a label stays one line of text', () => {
  expect(labels(state([backend({ label: 'R&D\tbox\r\n2' })]))).toContain('R&&D box 2 — up');
});

test('what a variable sets is greyed and names the variable', () => {
  const locks = { enabled: 'TANDEM_BACKEND_LOCAL_ENABLED', harness: 'TANDEM_BACKEND_LOCAL_HARNESS' };
  const [tick, conductor] = trayMenu(state([backend({ locks })]), {}).slice(4);
  expect(tick).toMatchObject({ label: `local — up (set by ${locks.enabled})`, enabled: false, checked: true });
  expect(conductor.submenu).toMatchObject([{ label: `local — off (set by ${locks.harness})`, enabled: false }]);
});

test('an address that is not open is explained, and cannot be copied', () => {
  const open = vi.fn();
  const menu = trayMenu(state([], { listen_error: 'Port 8484 is taken' }), { open });
  expect(menu[0].label).toBe('Not listening: Port 8484 is taken');
  menu[0].click();
  expect(open).toHaveBeenCalledWith('settings');
  expect(menu.find((item) => item.label === 'Copy base URL').enabled).toBe(false);
});

test.each([
  [{ total_tokens: 12_345, cost_micros: 420_000 }, 'Today: 12.3K tokens · $0.42'],
  [{ total_tokens: 12, cost_micros: null, unpriced: 1 }, 'Today: 12 tokens · 1 unpriced'],
  [{ total_tokens: 24, cost_micros: 5, unpriced: 1 }, 'Today: 24 tokens · $0.000005 · 1 unpriced'],
  [{ total_tokens: null, cost_micros: null, unmeasured: 3 }, 'Today: 3 unmeasured'],
])('unknown, unpriced and zero read differently: %j', (totals, line) => {
  expect(todayLine({ ...NOTHING, ...totals })).toBe(line);
});

test.each([
  ['idle', state([backend()])],
  ['busy', state([backend(), backend({ health: { state: 'down' } })], { running: 1 })],
  ['paused', state([backend({ enabled: false })])],
  ['alert', state([backend({ health: { state: 'down' } })])],
  ['alert', state([backend({ health: { state: 'locked' } })])],
  ['alert', state([backend()], { running: 1, dropped_rows: 1 })],
  ['alert', state([], { listen_error: 'taken' })],
  ['alert', state([backend()], { damaged_databases: 1 })],
])('the icon is %s', (mood, shown) => {
  expect(moodOf(shown)).toBe(mood);
});
