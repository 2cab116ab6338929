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

/** Vite does not ask plugins to resolve Node's own modules, so the import is rewritten. */
const sameThreadLedger: Plugin = {
  name: 'same-thread-ledger',
  transform: (code, id) =>
    id.endsWith('storage/thread.ts') ? code.replace('node:worker_threads', '../testing/same-thread-worker') : undefined,
};

export default defineConfig({
  plugins: [workerBundles(), sameThreadLedger],
  test: {
    include: ['{proxy-core,main,renderer,scripts}/**/*.test.ts'],
    // Loading the core anew for each file would take longer than the tests themselves.
    isolate: false,
    // Tests wait on sockets and threads as much as they compute.
    maxWorkers: availableParallelism() + 1,
    execArgv: ['--expose-gc', '--max-semi-space-size=64'],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
});
