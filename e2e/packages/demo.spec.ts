import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { installed } from '../installed';
import { expect, ledgerRows, originOf, type Program, test, windowOf } from './fixtures';

const DEMO = ['npm', '--prefix', resolve(), 'run', 'demo'];
const DATA_DIR = /made up, and (.+) is deleted when it ends/;

/** A terminal signals the whole process group. */
const pressCtrlC = (program: Program) => process.kill(-program.process.pid, 'SIGINT');

test.beforeEach(() => void installed('TEST_PACKAGES_DIR'));

test('the demo opens a marked window with traffic, and touches nothing real', async ({ run, env, home, engine }) => {
  const demo = run([...DEMO, '--', '--remote-debugging-port=0'], { HOME: home });
  const dataDir = await demo.prints(DATA_DIR);
  const page = await windowOf(demo);
  await expect(page.getByText('This is a demo')).toBeVisible();

  const origin = await originOf(dataDir);
  const opened = Date.now();
  const pricedUsers = async () => {
    const rows = await ledgerRows(origin);
    return new Set(rows.filter((row) => row.ts_ms > opened && row.cost_micros > 0).map((row) => row.user));
  };
  await expect.poll(pricedUsers, { timeout: 90_000 }).toEqual(new Set(['laptop', 'workstation', 'ci']));
  await page.screenshot({ path: test.info().outputPath('demo.png') });

  const connected = await fetch(`${origin}/v1/connect/opencode`, { method: 'POST', body: '{}' });
  expect(await connected.text()).toContain('The demo leaves');
  await expect(page.evaluate(() => window.tandem.setStartAtLogin(true))).rejects.toThrow('The demo does not');

  pressCtrlC(demo);
  await expect.poll(() => existsSync(dataDir)).toBe(false);
  expect([existsSync(env.TANDEM_DATA_DIR), engine.requests]).toEqual([false, []]);
});

test('without a display the demo is at /dashboard/', async ({ run, page }) => {
  const demo = run(DEMO, { DISPLAY: undefined, WAYLAND_DISPLAY: undefined });
  await page.goto(await demo.prints(/Dashboard +(\S+)\s/));
  await expect(page.getByText('This is a demo')).toBeVisible();
  const dataDir = await demo.prints(DATA_DIR);
  expect(existsSync(dataDir)).toBe(true);
  pressCtrlC(demo);
  await expect.poll(() => existsSync(dataDir)).toBe(false);
});
