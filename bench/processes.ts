import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const CLI = resolve(process.env.BUILD_DIR ?? 'out', 'main/cli.js');

// Each child and scratch folder has its own clean-up at exit.
process.setMaxListeners(0);

/** A server under test, in a process of its own. */
export interface Served {
  origin: string;
  pid: number;
  stop(): Promise<void>;
}

/** Starts a Node program with no environment but `env`, and waits for the loopback address that it prints. */
async function serve(args: string[], env: NodeJS.ProcessEnv = {}): Promise<Served> {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  process.once('exit', () => child.kill());
  const origin = await new Promise<string>((found, failed) => {
    child.once('exit', (code) => failed(new Error(`${args.join(' ')} ended with ${code}`)));
    child.stdout.on('data', (chunk: Buffer) => {
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec(chunk.toString());
      if (address) found(address[0]);
    });
  });
  return { origin, pid: child.pid ?? 0, stop: () => stop(child) };
}

export async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.kill()) await once(child, 'exit');
}

export const startEngine = (...args: string[]): Promise<Served> =>
  serve(['--import', 'tsx', 'bench/engine.ts', ...args]);

export const startPipe = (engine: Served): Promise<Served> => serve(['bench/pipe.mjs', engine.origin]);

export const startLeast = (engine: Served): Promise<Served> => serve(['bench/least.mjs', engine.origin]);

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** One priced backend, `b`. */
export const variablesFor = (engine: Pick<Served, 'origin'>): Record<string, string> => ({
  TANDEM_BACKENDS: 'b',
  TANDEM_BACKEND_B_KIND: 'vllm',
  TANDEM_BACKEND_B_URL: `${engine.origin}/v1`,
  TANDEM_PRICE_1: 'b/m=0.3,0.03,1.2',
});

/** The built `serve` on a throwaway data folder, with the ledger on. */
export function startOurs(
  engine: Pick<Served, 'origin'>,
  env: NodeJS.ProcessEnv = {},
  dataDir = scratchFolder(),
  program = [CLI],
): Promise<Served> {
  return serve([...program, 'serve', '--data-dir', dataDir, '--port', '0', '--no-keychain'], {
    ...variablesFor(engine),
    ...env,
  });
}

/** The time that a process and its children have spent on a CPU, in all their threads. It reads Linux's /proc. */
export function cpuMicros({ pid }: Pick<Served, 'pid'>): number {
  let micros = 0;
  for (const task of readdirSync(`/proc/${pid}/task`)) {
    const read = (file: string): string => readFileSync(`/proc/${pid}/task/${task}/${file}`, 'utf8');
    micros += Number.parseInt(read('schedstat'), 10) / 1000;
    for (const child of read('children').match(/\d+/g) ?? []) micros += cpuMicros({ pid: Number(child) });
  }
  return micros;
}

export function peakMegabytes({ pid }: Pick<Served, 'pid'>): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
