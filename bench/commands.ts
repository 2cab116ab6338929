import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { fiftyBackends } from './features';
import { median, rounded } from './load';
import { CLI, scratchFolder, startEngine, startOurs, stop, variablesFor } from './processes';

const REPEATS = 5;
const REQUEST_REPEATS = 15;

const NEED_NO_PROXY = [
  '--help',
  'version',
  'check',
  'secrets init',
  'secrets status',
  'launch vllm --model m --dry-run',
];
/** These call the proxy when it runs, and otherwise open the data folder themselves. */
const EITHER_WAY = [
  'backends list',
  'usage',
  'doctor',
  'connect pi --model m --dry-run',
  'connect pi --undo',
  'backup',
  'restore',
];

async function medianMs(work: () => unknown, after?: () => unknown, repeats = REPEATS): Promise<number> {
  const times = [];
  while (times.length < repeats) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
    await after?.();
  }
  return rounded(median(times));
}

/** From the spawn until the port answers. */
async function serveMs(env: NodeJS.ProcessEnv, ...flags: string[]): Promise<number> {
  let child: ChildProcessWithoutNullStreams;
  const start = async (): Promise<void> => {
    child = spawn(process.execPath, [CLI, 'serve', ...flags], { env });
    const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
    await (await fetch(new URL('/health', /http:\S+/.exec(String(printed))?.[0]))).arrayBuffer();
  };
  return medianMs(start, () => stop(child));
}

/**
 * Start-up, each command and the largest admin answers, with one backend and with 50 more that hold 5,000 models.
 * The keychain is consulted, as it is by default.
 */
export async function run(): Promise<void> {
  const engine = await startEngine();
  const table: Record<string, Record<string, number>> = {};
  for (const [column, variables] of Object.entries({ 'ms, 1 backend': {}, 'ms, 51 backends': fiftyBackends(engine) })) {
    const dataDir = scratchFolder();
    const env = {
      ...variablesFor(engine),
      ...variables,
      TANDEM_DATA_DIR: dataDir,
      TANDEM_PORT: '0',
      HOME: scratchFolder(),
    };
    const report = (name: string, ms: number): void => {
      table[name] = { ...table[name], [column]: ms };
    };
    const node = (...args: string[]) => execFileSync(process.execPath, args, { env, stdio: 'pipe' });
    const time = async (commands: string[], suffix = ''): Promise<void> => {
      for (const command of commands) report(command + suffix, await medianMs(() => node(CLI, ...command.split(' '))));
    };
    report('node, doing nothing', await medianMs(() => node('-e', '')));
    report('serve, until /health answers', await serveMs(env));
    report('serve --no-keychain', await serveMs(env, '--no-keychain'));
    await time(NEED_NO_PROXY);
    await time(EITHER_WAY, ', proxy stopped');

    const served = await startOurs(engine, variables, dataDir);
    await time(EITHER_WAY);
    const get = async (path: string) => (await fetch(served.origin + path)).arrayBuffer();
    const edit = async () => {
      const body = JSON.stringify({ label: randomUUID() });
      await (await fetch(`${served.origin}/v1/config/backends/b`, { method: 'PATCH', body })).arrayBuffer();
    };
    for (const path of ['/v1/models', '/v1/config']) {
      report(`GET ${path}, after an edit`, await medianMs(() => get(path), edit, REQUEST_REPEATS));
      report(`GET ${path}, again`, await medianMs(() => get(path), undefined, REQUEST_REPEATS));
    }
    await served.stop();
  }
  console.table(table);
  await engine.stop();
}
