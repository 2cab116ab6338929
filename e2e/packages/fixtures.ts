import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type Page } from '@playwright/test';
import { findOwner } from '../../proxy-core/config/owner';
import { test as base, expect } from '../desktop/fixtures';

export { expect };

export const HI = { model: 'm', stream: true, messages: [{ role: 'user', content: 'Hi' }] };

export interface Program {
  process: ChildProcess;
  /** The exit code. */
  exited: Promise<number | null>;
  /** Waits until it has printed a match, and gives the match's first group. */
  prints(pattern: RegExp): Promise<string>;
}

interface Fixtures {
  /** Starts a program in an empty folder, with `engine` as its backend, and stops it after the test. */
  run(command: string[], env?: NodeJS.ProcessEnv): Program;
}

export const test = base.extend<Fixtures>({
  run: async ({ home, env, engine }, use) => {
    const backend = { TANDEM_BACKENDS: 'box', TANDEM_BACKEND_BOX_KIND: 'vllm', TANDEM_BACKEND_BOX_URL: engine.url };
    const programs: Program[] = [];
    await use(([file, ...args], more = {}) => {
      const child = spawn(file, args, { cwd: home, detached: true, env: { ...env, ...backend, ...more } });
      let output = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
      const prints = async (pattern: RegExp) => {
        await expect.poll(() => output, { timeout: 90_000 }).toMatch(pattern);
        return pattern.exec(output)[1];
      };
      const program = { process: child, exited: once(child, 'exit').then(([code]) => code), prints };
      programs.push(program);
      return program;
    });
    for (const program of programs) program.process.kill();
    await Promise.all(programs.map(({ exited }) => exited));
  },
});

/** Waits for whatever serves this data folder. */
export async function originOf(dataDir: string): Promise<string> {
  await expect.poll(() => findOwner(dataDir), { timeout: 60_000 }).not.toBeNull();
  return (await findOwner(dataDir)).origin;
}

/** For an app started with `--remote-debugging-port=0`. Playwright's own way in is Node's inspector, which a fuse turns off. */
export async function windowOf(app: Program): Promise<Page> {
  const browser = await chromium.connectOverCDP(await app.prints(/DevTools listening on (\S+)\s/), {
    noDefaults: true,
  });
  const [context] = browser.contexts();
  await expect.poll(() => context.pages().length).toBe(1);
  return context.pages()[0];
}

export const ledgerRows = async (origin: string) => (await (await fetch(`${origin}/v1/usage/requests`)).json()).data;

export async function expectRelayedAndRecorded(origin: string): Promise<void> {
  const answer = await fetch(`${origin}/v1/chat/completions`, { method: 'POST', body: JSON.stringify(HI) });
  expect(await answer.text()).toContain(' there');
  await expect.poll(() => ledgerRows(origin)).toMatchObject([{ prompt_tokens: 10, completion_tokens: 2 }]);
}
