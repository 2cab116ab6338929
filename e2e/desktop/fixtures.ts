import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { FakeEngine } from '../../proxy-core/testing/fake-engine';
import { test as base } from '../browser/fixtures';
import { DesktopApp } from './desktop-app';

export { expect };

/** USD per million tokens. The fake engine's answer, 10 tokens in and 2 out, then costs $0.02. */
export const PRICE = { input: 1000, output: 5000 };

interface Fixtures {
  home: string;
  /** The app's environment: a data folder, an autostart folder and a free port of its own. */
  env: NodeJS.ProcessEnv;
  launch(options?: { env?: NodeJS.ProcessEnv; args?: string[] }): Promise<DesktopApp>;
  engine: FakeEngine;
  /** Running, with `engine` as the priced backend `box`. */
  desktop: DesktopApp;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  home: async ({}, use) => {
    const home = mkdtempSync(join(tmpdir(), 'tandem desktop '));
    await use(home);
    rmSync(home, { recursive: true, maxRetries: 5 });
  },

  env: async ({ home }, use) => {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('TANDEM_'));
    const own = { TANDEM_DATA_DIR: join(home, 'data'), TANDEM_PORT: '0', XDG_CONFIG_HOME: join(home, 'config') };
    await use({ ...Object.fromEntries(inherited), ...own });
  },

  launch: async ({ env }, use) => {
    const apps: DesktopApp[] = [];
    await use(async (options = {}) => {
      const app = await DesktopApp.launch({ ...env, ...options.env }, options.args ?? []);
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map((app) => app.electron.close()));
  },

  engine: async ({ startEngine }, use) => use(await startEngine()),

  desktop: async ({ launch, engine }, use) => {
    const desktop = await launch();
    await desktop.post('/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
    await desktop.post('/config/backends/box/models/m', { price: PRICE }, 'PUT');
    await desktop.expectInTray('[x] box — up');
    await use(desktop);
  },
});
