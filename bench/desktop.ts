import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seedLedger } from '../proxy-core/testing/sample-rows';
import { sampleTraffic } from '../proxy-core/testing/sample-traffic';
import { Contender, holdContest } from './contest';
import { CHART_SHOWS, drawnWhen, hasDisplay, launchDesktop } from './desktop-app';
import { median, rounded } from './load';
import { cpuMicros, type Served, scratchFolder, startEngine, startPipe } from './processes';

const LAUNCHES = 5;
const SETTLE_MS = 10_000;
const IDLE_MS = 30_000;
const TOTALS_SHOW = `/\\$\\d/.test(document.querySelector('main dd')?.textContent)`;

/** The contest through the desktop app, counting all of its processes. `--screen=requests` opens another than Usage. */
export async function run(): Promise<void> {
  if (!hasDisplay()) return;
  const screen = /--screen=(\w+)/.exec(process.argv.join(' '))?.[1] ?? 'usage';
  const engine = await startEngine();
  const dataDir = scratchFolder();
  seedLedger(join(dataDir, 'ledger.db'), sampleTraffic({ count: 20_000, days: 30 }));
  const starts = await timeStarts(engine, dataDir);

  const app = launchDesktop(engine, {}, dataDir);
  await drawnWhen(app, CHART_SHOWS);
  await app.evaluate(`location.assign('#/${screen}')`);
  const desktop = new Contender('desktop', app);
  const direct = new Contender('direct', engine);
  const pipe = new Contender('pipe', await startPipe(engine));
  await holdContest(direct, [pipe, desktop]);

  await app.evaluate('void setTimeout(close)');
  await sleep(SETTLE_MS);
  // V8 compacts each thread's heap once, some time after the work has stopped.
  const settling = await cpuPercent(app);
  const idle = await cpuPercent(app);
  console.table({
    ...starts,
    'CPU in the tray, 10 to 40 s after the load, %': settling,
    'CPU in the tray, 40 to 70 s after it, %': idle,
  });
  for (const contender of [desktop, pipe, direct]) await contender.stop();
}

async function cpuPercent(app: Served): Promise<number> {
  const before = cpuMicros(app);
  await sleep(IDLE_MS);
  return rounded(((cpuMicros(app) - before) / (IDLE_MS * 1000)) * 100);
}

async function timeStarts(engine: Served, dataDir: string): Promise<Record<string, number>> {
  const totals: number[] = [];
  const chart: number[] = [];
  for (let launch = 0; launch < LAUNCHES; launch++) {
    const app = launchDesktop(engine, {}, dataDir);
    totals.push((await drawnWhen(app, TOTALS_SHOW)) - app.launchedAt);
    chart.push((await drawnWhen(app, CHART_SHOWS)) - app.launchedAt);
    await app.stop();
  }
  return { 'ms from launch to the totals on Usage': median(totals), 'ms from launch to its chart': median(chart) };
}
