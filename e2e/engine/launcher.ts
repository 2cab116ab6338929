import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test as base, expect } from '../browser/fixtures';
import type { ServedApp } from '../browser/served-app';
import { installed } from '../installed';

export { expect };

const CLI = resolve(process.env.BUILD_DIR ?? 'out', 'main/cli.js');

interface LaunchOptions {
  node?: string;
  env?: NodeJS.ProcessEnv;
}

/** The built `tandem-dash launch`, in the app's home folder. */
export class Launcher {
  readonly process: ChildProcess;
  readonly exitCode: Promise<number | null>;
  stdout = '';
  stderr = '';

  constructor(app: ServedApp, args: string[], { node = process.execPath, env }: LaunchOptions) {
    this.process = spawn(node, [CLI, 'launch', ...args], { env: { HOME: app.home, PATH: '/usr/bin:/bin', ...env } });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.process[stream]?.on('data', (chunk) => {
        this[stream] += chunk;
      });
    }
    this.exitCode = once(this.process, 'close').then(([code]) => code);
  }

  async answers(url: string, timeout = 60_000): Promise<void> {
    const status = () =>
      fetch(url).then(
        ({ status }) => status,
        () => this.stderr,
      );
    await expect.poll(status, { timeout }).toBe(200);
  }
}

/** A process that has ended and waits to be reaped does not count. */
export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export async function recordedPid(app: ServedApp, id: string): Promise<number> {
  const find = async () => (await app.api('GET', '/v1/config/launches')).data.find(({ backend }) => backend === id);
  await expect.poll(find).toBeTruthy();
  return (await find()).pid;
}

export const test = base.extend<{
  launch(args: string[], options?: LaunchOptions): Launcher;
  /** Its backend is `llamacpp<port>`, and its model `smol`. */
  launchLlama(port: number, args: string[]): Promise<Launcher>;
}>({
  launch: async ({ app }, use) => {
    const launchers: Launcher[] = [];
    await use((args, options = {}) => {
      const launcher = new Launcher(app, args, options);
      launchers.push(launcher);
      return launcher;
    });
    for (const launcher of launchers) launcher.process.kill('SIGKILL');
    await Promise.all(launchers.map(({ exitCode }) => exitCode));
  },

  launchLlama: async ({ app, launch }, use) => {
    const folder = installed('TEST_ENGINE_DIR');
    await use(async (port, args) => {
      const ours = ['llamacpp', '--model', join(folder, 'model.gguf'), '--port', String(port)];
      const theirs = ['--alias', 'smol', '--temp', '0', '--threads', '1', '--no-warmup', ...args];
      const launcher = launch([...ours, '--', ...theirs], { env: { PATH: `${folder}/llama/bin:/usr/bin:/bin` } });
      await launcher.answers(`http://127.0.0.1:${port}/health`);
      await app.api('POST', `/v1/config/backends/llamacpp${port}/test`);
      return launcher;
    });
  },
});
