import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { CLI, type Served, scratchFolder, variablesFor } from './processes';

const PORT = 18_484;

export const CHART_SHOWS = `document.querySelector('main .recharts-bar-rectangle')`;

export interface DesktopApp extends Served {
  launchedAt: number;
  /** The value of an expression in the window. */
  evaluate<Value>(expression: string): Promise<Value>;
}

export function hasDisplay(): boolean {
  if (!process.env.DISPLAY) console.log('Skipped: there is no display.');
  return Boolean(process.env.DISPLAY);
}

/** The built app in real Electron. */
export function launchDesktop(engine: Served, env: NodeJS.ProcessEnv = {}, dataDir = scratchFolder()): DesktopApp {
  const electron: string = require('electron');
  const args = ['--no-sandbox', '-r', resolve('bench/desktop-driver.cjs'), resolve(CLI, '../index.js')];
  const launchedAt = Date.now();
  const child = spawn(electron, [...args, '--no-keychain', `--data-dir=${dataDir}`, `--port=${PORT}`], {
    env: { ...process.env, ...variablesFor(engine), ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const lines = on(createInterface({ input: child.stdout }), 'line');
  const nextAnswer = async (): Promise<string> => {
    const [line] = (await lines.next()).value;
    return /^answer (.*)/.exec(line)?.[1] ?? nextAnswer();
  };
  return {
    origin: `http://127.0.0.1:${PORT}`,
    pid: child.pid ?? 0,
    launchedAt,
    async evaluate(expression) {
      child.stdin.write(`${JSON.stringify(expression)}\n`);
      const ended = exited.then(([code]) => JSON.stringify({ error: `The app ended with ${code}` }));
      const { value, error } = JSON.parse(await Promise.race([nextAnswer(), ended]));
      if (error) throw new Error(error);
      return value;
    },
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}

/** The wall-clock time at which the first frame was drawn in which `condition` held. */
export function drawnWhen(app: DesktopApp, condition: string): Promise<number> {
  return app.evaluate(`new Promise((resolve) => {
    const look = () => (${condition}) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  })`);
}
