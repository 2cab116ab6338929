import { CHART_SHOWS, drawnWhen, hasDisplay, launchDesktop } from './desktop-app';
import { largeLedger } from './ledger-file';
import { median } from './load';
import { startEngine } from './processes';

const LAUNCHES = 3;
const lastMonth = new Date(Date.now() - 30 * 86_400_000).toISOString().slice(0, 7);

// biome-ignore format: a line per screen
const VISITS = [
  'usage?range=today', 'usage?range=24h', 'usage?range=30d', 'usage?range=year', 'usage?range=all',
  `usage?from=${lastMonth}-01&to=${lastMonth}-28`, 'usage?range=year&user=local', 'usage?range=year&user=rarely',
  'usage?range=year&backend=anthropic&user=ci&client=openai-sdk', 'usage?range=all&outcome=ok',
  'requests', 'requests?user=local', 'requests?user=rarely', 'requests?outcome=error', `requests?to=${lastMonth}-01`,
  'parallel',
  'conductor', 'conductor/journal', 'conductor/journal?kind=route', 'conductor/journal?kind=all&label=wrong',
  'conductor/journal?kind=all&backend=b', 'conductor/sessions', 'conductor/compare',
  'conductor/memory', 'conductor/tuning/guards', 'conductor/tuning/classes', 'conductor/tuning/library',
  'backends', 'backends/b', 'routing', 'connect', 'users', 'budgets', 'doctor', 'audit', 'settings',
  'usage',
];

/** Runs in the window. A visit ends with the last frame that changed anything, once nothing is being read or awaited. */
const DEFINE_VISIT = `{
  let reading = 0;
  let changed = false;
  const plainFetch = fetch;
  window.fetch = (...call) => (reading++, (changed = true), plainFetch(...call).finally(() => reading--));
  new MutationObserver(() => (changed = true)).observe(document.body, { subtree: true, childList: true, characterData: true });
  const nextFrame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));

  window.visit = async (route) => {
    const start = performance.now();
    location.assign('#/' + route);
    let end = start;
    for (let calmFrames = 0; calmFrames < 5; calmFrames++) {
      await nextFrame();
      if (changed || reading > 0 || document.querySelector('main .animate-pulse')) [end, calmFrames] = [performance.now(), 0];
      changed = false;
    }
    const failure = /could not be loaded|no screen at this address/.exec(document.body.textContent);
    if (failure || end === start) throw new Error(route + ': ' + (failure ?? 'nothing changed'));
    return end - start;
  };
  undefined;
}`;

/** Each screen's first visit after a launch of the desktop app, on a large ledger. */
export async function run(): Promise<void> {
  if (!hasDisplay()) return;
  const { path } = largeLedger();
  const engine = await startEngine();
  const times = new Map<string, number[]>();
  const note = (name: string, ms: number) => times.set(name, [...(times.get(name) ?? []), ms]);
  for (let launch = 0; launch < LAUNCHES; launch++) {
    const app = launchDesktop(engine, { TANDEM_USAGE_LEDGER: path });
    note('from the launch to the chart on Usage', (await drawnWhen(app, CHART_SHOWS)) - app.launchedAt);
    await app.evaluate(DEFINE_VISIT);
    for (const route of VISITS) note(route, await app.evaluate(`visit('${route}')`));
    await app.stop();
  }
  await engine.stop();
  console.log('Milliseconds until the whole screen is drawn with its data');
  console.table(Object.fromEntries([...times].map(([name, each]) => [name, Math.round(median(each))])));
}
