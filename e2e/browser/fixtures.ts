import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { FakeEngine, type FakeEngineOptions } from '../../proxy-core/testing/fake-engine';
import { ServedApp } from './served-app';

export { expect };

export const DETECTION = '**/v1/config/detect';

interface Fixtures {
  app: ServedApp;
  startEngine(options?: FakeEngineOptions): Promise<FakeEngine>;
  /** Starts an engine and adds it, as the vLLM backend `box` unless the fields say otherwise. */
  addBackend(fields?: object, options?: FakeEngineOptions): Promise<FakeEngine>;
  /** Goes to a route such as `/usage`. */
  open(route: string): Promise<void>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  app: async ({}, use) => {
    const app = new ServedApp();
    await app.start();
    await use(app);
    await app.remove();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  startEngine: async ({}, use) => {
    const engines: FakeEngine[] = [];
    await use(async (options) => {
      const engine = await FakeEngine.start(options);
      engines.push(engine);
      return engine;
    });
    await Promise.all(engines.map((engine) => engine.close()));
  },

  addBackend: async ({ app, startEngine }, use) => {
    await use(async (fields, options) => {
      const engine = await startEngine(options);
      await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url, ...fields });
      return engine;
    });
  },

  open: async ({ page, app }, use) => {
    // Detection would knock at whatever else runs on this machine. A test that holds all the usual ports lifts this.
    await page.route(DETECTION, (route) => route.fulfill({ json: { data: [] } }));
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    await use(async (route) => {
      await page.goto(`${app.url}/dashboard/#${route}`);
    });
    expect(faults, 'uncaught errors and content security violations').toEqual([]);
  },
});

const THEMES = ['dark', 'light'] as const;
const SIZES = [
  { width: 900, height: 600 },
  { width: 1280, height: 800 },
];

async function showTheme(page: Page, theme: (typeof THEMES)[number]): Promise<void> {
  await page.emulateMedia({ colorScheme: theme });
  await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
}

/** Fails on what axe rates serious or critical, in either theme. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const theme of THEMES) {
    await showTheme(page, theme);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
    const found = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    expect(found, `axe, ${theme} theme`).toEqual([]);
  }
}

/** Saves the page in both themes and both sizes beside the test results, and fails if it or its tabs scroll sideways. */
export async function screenshots(page: Page, name: string): Promise<void> {
  for (const size of SIZES) {
    await page.setViewportSize(size);
    for (const theme of THEMES) {
      await showTheme(page, theme);
      await page.screenshot({
        path: `${test.info().project.outputDir}/screens/${name}-${size.width}-${theme}.png`,
        animations: 'disabled',
      });
    }
    const overflow = () =>
      page
        .locator('main, main nav')
        .evaluateAll((parts) => Math.max(...parts.map((part) => part.scrollWidth - part.clientWidth)));
    await expect.poll(overflow, `${name} fits ${size.width} px`).toBe(0);
  }
}
