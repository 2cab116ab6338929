import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { installed } from '../installed';

/** Nothing else can hold it, since the suite has a network of its own. */
const ORIGIN = 'http://127.0.0.1:8080';

export interface EngineCounts {
  /** Without those that came from its cache. */
  evaluated: number;
  generated: number;
}

/** llama-server with the small model, which it calls `smol`. */
export class LlamaServer {
  readonly url = `${ORIGIN}/v1`;
  private log = '';

  private constructor(private readonly process: ChildProcess) {
    process.stderr?.on('data', (chunk) => {
      this.log += chunk;
    });
  }

  static async start(args: string[]): Promise<LlamaServer> {
    const folder = installed('TEST_ENGINE_DIR');
    const model = ['--model', join(folder, 'model.gguf'), '--alias', 'smol', '--temp', '0'];
    // With more threads it stalls on a machine that has other work.
    const serving = ['--port', new URL(ORIGIN).port, '--parallel', '1', '--threads', '1', '--metrics', '--no-warmup'];
    const server = new LlamaServer(
      spawn(join(folder, 'llama/bin/llama-server'), [...model, ...serving, ...args], {
        env: {},
        stdio: ['ignore', 'ignore', 'pipe'],
      }),
    );
    const health = () =>
      fetch(`${ORIGIN}/health`).then(
        ({ status }) => status,
        () => server.log,
      );
    await expect.poll(health, { timeout: 60_000 }).toBe(200);
    return server;
  }

  async stop(): Promise<void> {
    if (this.process.kill('SIGKILL')) await once(this.process, 'exit');
  }
}

/** Its own totals since the start, from its metrics. */
export async function engineCounts(): Promise<EngineCounts> {
  const metrics = await (await fetch(`${ORIGIN}/metrics`)).text();
  const total = (name: string) => Number(new RegExp(`^llamacpp:${name}_total (\\S+)`, 'm').exec(metrics)?.[1]);
  return { evaluated: total('prompt_tokens'), generated: total('tokens_predicted') };
}
