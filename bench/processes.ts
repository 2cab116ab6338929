import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const CLI = resolve(process.env.BUILD_DIR ?? 'out', 'main/cli.js');

/** A server under test, in a process of its own. */
export interface Served {
  origin: string;
  pid: number;
  stop(): Promise<void>;
}

/** Starts a Node program, and waits for the loopback address that it prints. */
export async function serve(args: string[], env: NodeJS.ProcessEnv = {}): Promise<Served> {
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

async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.kill()) await once(child, 'exit');
}

export const startEngine = (): Promise<Served> => serve(['--import', 'tsx', 'bench/engine.ts']);

export const startPipe = (engine: Served): Promise<Served> => serve(['bench/pipe.mjs', engine.origin]);

/** The built `serve` on a throwaway data folder, with one priced backend, `b`, and the ledger on. */
export async function startOurs(engine: Served, env: NodeJS.ProcessEnv = {}): Promise<Served> {
  const dataDir = mkdtempSync(join(tmpdir(), 'tandem-bench-'));
  const served = await serve([CLI, 'serve', '--data-dir', dataDir, '--port', '0', '--no-keychain'], {
    TANDEM_BACKENDS: 'b',
    TANDEM_BACKEND_B_KIND: 'vllm',
    TANDEM_BACKEND_B_URL: `${engine.origin}/v1`,
    TANDEM_PRICE_1: 'b/m=0.3,0.03,1.2',
    ...env,
  });
  return { ...served, stop: () => served.stop().then(() => rmSync(dataDir, { recursive: true })) };
}

/** The time that all of a process's threads have spent on a CPU. It reads /proc, so it needs Linux. */
export function cpuMicros({ pid }: Pick<Served, 'pid'>): number {
  const tasks = readdirSync(`/proc/${pid}/task`);
  const nanos = tasks.map((task) => Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'), 10));
  return nanos.reduce((sum, each) => sum + each) / 1000;
}

export function peakMegabytes({ pid }: Pick<Served, 'pid'>): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
