import { execFileSync } from 'node:child_process';
import { fiftyBackends } from './features';
import { median, rounded } from './load';
import { CLI, scratchFolder, startEngine, startOurs, variablesFor } from './processes';

const REPEATS = 7;

async function medianMs(work: () => unknown, after?: () => unknown): Promise<number> {
  const times = [];
  while (times.length < REPEATS) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
    await after?.();
  }
  return rounded(median(times));
}

/** Start-up, each command and the largest admin answers, with one backend and with 50 that hold 5,000 models. */
export async function run(): Promise<void> {
  const engine = await startEngine();
  const table: Record<string, Record<string, number>> = {};
  for (const [column, variables] of Object.entries({ 'ms, 1 backend': {}, 'ms, 51 backends': fiftyBackends(engine) })) {
    const dataDir = scratchFolder();
    const env = { ...variablesFor(engine), ...variables, TANDEM_DATA_DIR: dataDir, HOME: scratchFolder() };
    const report = (name: string, ms: number): void => {
      table[name] = { ...table[name], [column]: ms };
    };
    const node = (...args: string[]) => execFileSync(process.execPath, args, { env, stdio: 'pipe' });
    report('node, doing nothing', await medianMs(() => node('-e', '')));

    let served = await startOurs(engine, variables, dataDir);
    const get = async (path: string) => (await fetch(served.origin + path)).arrayBuffer();
    await served.stop();
    const start = async (): Promise<void> => {
      served = await startOurs(engine, variables, dataDir);
      await get('/health');
    };
    report('serve, until /health answers', await medianMs(start, () => served.stop()));

    await start();
    for (const command of [
      '--help',
      'version',
      'check --no-keychain',
      'secrets status --no-keychain',
      'backends list',
      'usage',
      'connect pi --model m --dry-run',
    ]) {
      report(command, await medianMs(() => node(CLI, ...command.split(' '))));
    }
    for (const path of ['/v1/models', '/v1/config']) report(`GET ${path}`, await medianMs(() => get(path)));
    await served.stop();
  }
  console.table(table);
  await engine.stop();
}
