import { existsSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { defineConfig, type PlaywrightTestConfig } from '@playwright/test';

/** Without one on PATH, Playwright uses the browser that `npx playwright install chromium` fetches. */
const chromiumOnPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => [join(folder, 'chromium'), join(folder, 'chromium-browser')])
  .find(existsSync);

const inChromium: PlaywrightTestConfig['use'] = {
  viewport: { width: 1280, height: 800 },
  actionTimeout: 15_000,
  screenshot: 'only-on-failure',
  contextOptions: { reducedMotion: 'reduce' },
  launchOptions: { executablePath: chromiumOnPath, args: ['--disable-gpu', '--disable-quic'] },
};

export default defineConfig({
  // The suites share fixed ports, the clipboard and the keyring.
  workers: 1,
  // Playwright empties this folder at each start, so runs against different builds keep apart.
  outputDir: join('test-results', basename(process.env.BUILD_DIR ?? 'out')),
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
  // A shared machine can stall a real browser or agent. A test that needed its retry is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  projects: [
    { name: 'browser', testDir: 'e2e/browser', use: inChromium },
    { name: 'desktop', testDir: 'e2e/desktop' },
    { name: 'endurance', testDir: 'e2e/endurance' },
    { name: 'trust', testDir: 'e2e/trust', use: inChromium },
    { name: 'packages', testDir: 'e2e/packages', use: inChromium },
    { name: 'agents', testDir: 'e2e/agents' },
    { name: 'engine', testDir: 'e2e/engine', use: inChromium },
  ],
});
