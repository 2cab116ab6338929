import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { _electron } from '@playwright/test';
import { Contender, holdContest } from './contest';
import { rounded } from './load';
import { CLI, cpuMicros, scratchFolder, startEngine, startPipe, variablesFor } from './processes';

const PORT = 18_484;
const IDLE_MS = 30_000;

/** The same contest through the desktop app with Usage open, counting all of its processes. */
export async function run(): Promise<void> {
  if (!process.env.DISPLAY) {
    console.log('Skipped: there is no display.');
    return;
  }
  const engine = await startEngine();
  const env = { ...process.env, ...variablesFor(engine), TANDEM_DATA_DIR: scratchFolder(), TANDEM_PORT: String(PORT) };
  const launchedAt = Date.now();
  const app = await _electron.launch({ args: [resolve(CLI, '../index.js')], env: env as Record<string, string> });
  const window = await app.firstWindow();
  await window.getByText(`127.0.0.1:${PORT}/v1`).first().waitFor();
  const sinceLaunch = Date.now() - launchedAt;
  const sinceWindow = await window.evaluate(() => performance.now());

  const pid = app.process().pid ?? 0;
  const desktop = new Contender('desktop', { origin: `http://127.0.0.1:${PORT}`, pid, stop: () => app.close() });
  const direct = new Contender('direct', engine);
  const pipe = new Contender('pipe', await startPipe(engine));
  await holdContest(direct, [pipe, desktop]);

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  await sleep(10_000);
  const before = cpuMicros({ pid });
  await sleep(IDLE_MS);
  console.table({
    'ms from launch to data in the window': sinceLaunch,
    'ms from opening the window to data in it': rounded(sinceWindow),
    'idle CPU in the tray, %': rounded(((cpuMicros({ pid }) - before) / (IDLE_MS * 1000)) * 100),
  });
  for (const contender of [desktop, pipe, direct]) await contender.stop();
}
