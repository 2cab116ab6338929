import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { build } from 'rolldown';
import { defineConfig, type Plugin } from 'vitest/config';

const SUFFIX = '?modulePath';

/** electron-vite turns `file?modulePath` into the path of a bundled worker. This does the same for tests. */
function workerBundles(): Plugin {
  const folder = resolve('node_modules/.cache/test-workers', String(process.pid));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return {
    name: 'worker-bundles',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const input = id.slice(0, -SUFFIX.length);
      const file = join(folder, `${basename(dirname(input))}-${basename(input, '.ts')}.cjs`);
      await build({
        input,
        platform: 'node',
        external: /^better-sqlite3/,
        output: { file, format: 'cjs', codeSplitting: false },
      });
      return `export default ${JSON.stringify(file)};`;
    },
  };
}

export default defineConfig({
  plugins: [workerBundles()],
  test: {
    include: ['{proxy-core,main,renderer,scripts}/**/*.test.ts'],
    // Loading the core anew for each file would take longer than the tests themselves.
    isolate: false,
    // Tests wait on sockets and threads as much as they compute.
    maxWorkers: availableParallelism() + 1,
    execArgv: ['--expose-gc'],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
});
