import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const CLI = resolve(process.env.BUILD_DIR ?? 'out', 'main/cli.js');

export interface ServeOptions {
  env?: NodeJS.ProcessEnv;
  args?: string[];
  /** A command that runs the one appended to it. */
  wrapper?: string[];
}

/** The built `tandem-dash serve` on a free port, with a home folder of its own. */
export class ServedApp {
  readonly home = mkdtempSync(join(tmpdir(), 'tandem-e2e-'));
  readonly dataDir = join(this.home, '.tandemllm');
  /** The origin. */
  url = '';
  /** What the latest start has printed. */
  output = '';
  process: ChildProcess | undefined;

  /** A later start takes the same port, so that an open page finds it again. */
  async start({ env = {}, args = [], wrapper = [] }: ServeOptions = {}): Promise<void> {
    await this.stop();
    const port = this.url ? new URL(this.url).port : '0';
    const [command, ...rest] = [
      ...wrapper,
      process.execPath,
      CLI,
      'serve',
      '--data-dir',
      this.dataDir,
      '--no-keychain',
    ];
    const child = spawn(command, [...rest, ...args], {
      env: { HOME: this.home, USERPROFILE: this.home, TANDEM_PORT: port, ...env },
    });
    this.process = child;
    this.url = await new Promise((listening, failed) => {
      this.output = '';
      const read = (chunk: Buffer) => {
        this.output += chunk;
        const origin = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(this.output)?.[1];
        if (origin) listening(origin);
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
      child.once('close', () => failed(new Error(`serve ended:\n${this.output}`)));
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (this.process?.kill(signal)) await once(this.process, 'exit');
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.home, { recursive: true });
  }

  /** Runs another command of the built CLI in the same home, and gives what it printed. Throws unless it succeeds. */
  async command(...args: string[]): Promise<string> {
    const env = { HOME: this.home, USERPROFILE: this.home };
    return (await promisify(execFile)(process.execPath, [CLI, ...args], { env })).stdout;
  }

  post(path: string, json: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const init = { method: 'POST', body: JSON.stringify(json) };
    return fetch(this.url + path, { ...init, headers: { 'content-type': 'application/json', ...headers } });
  }

  /** The answer's JSON. Throws unless the call succeeds. */
  async api(method: string, path: string, json?: unknown) {
    // No connection stays behind, to go stale in a restart or to be taken for a leak.
    const headers = { 'content-type': 'application/json', connection: 'close' };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(json) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : null;
  }

  /** Relays one chat request to its end, and gives the status. */
  async chat(model: string, key?: string): Promise<number> {
    const body = { model, stream: true, messages: [{ role: 'user', content: 'Hi' }] };
    const response = await this.post('/v1/chat/completions', body, key ? { authorization: `Bearer ${key}` } : {});
    await response.text();
    return response.status;
  }
}
