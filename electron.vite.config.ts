import { basename, dirname, resolve } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'electron-vite';
import type { Plugin } from 'vite';

const WORKER_SUFFIX = '?modulePath';
const WORKER_PREFIX = '\0worker:';
/** Each part lists the packages that it took code from, for scripts/notices.ts. */
const license = { fileName: '.vite/licenses.json' };

/**
 * Makes each `file?modulePath` one more entry of the same build. electron-vite's own way bundles every worker
 * apart, and cannot start a worker from a worker, as the desktop app's core does for its ledger.
 */
function workerEntries(): Plugin {
  return {
    name: 'worker-entries',
    enforce: 'pre',
    async resolveId(source, importer) {
      if (!source.endsWith(WORKER_SUFFIX)) return;
      const worker = await this.resolve(source.slice(0, -WORKER_SUFFIX.length), importer);
      return worker && WORKER_PREFIX + worker.id;
    },
    load(id) {
      if (!id.startsWith(WORKER_PREFIX)) return;
      const source = id.slice(WORKER_PREFIX.length);
      const fileName = `${basename(dirname(source))}-${basename(source, '.ts')}.js`;
      this.emitFile({ type: 'chunk', id: source, fileName });
      return `import { join } from 'node:path'; export default join(__dirname, ${JSON.stringify(fileName)});`;
    },
  };
}

const main: UserConfig['main'] = {
  plugins: [workerEntries()],
  // Its build for Node needs a tracing API that Node 18.15 lacks; the portable one does not.
  resolve: { alias: { 'lru-cache': resolve('node_modules/lru-cache/dist/esm/index.min.js') } },
  build: {
    target: 'node18',
    license,
    // A few bundled files load much faster than hundreds from node_modules; only native modules stay outside.
    externalizeDeps: false,
    rolldownOptions: {
      input: { index: 'main/index.ts', cli: 'proxy-core/cli/index.ts' },
      external: ['better-sqlite3', 'better-sqlite3-node20', 'keytar'],
      // One flat folder, so that `__dirname` means the same in every chunk.
      output: { chunkFileNames: '[name]-[hash].js', dynamicImportInCjs: false },
    },
  },
};

const preload: UserConfig['preload'] = {
  build: { target: 'node18', license, externalizeDeps: false, rolldownOptions: { input: 'preload/index.ts' } },
};

const renderer: UserConfig['renderer'] = {
  // Given as a plain option, the root would also become the base of a relative --outDir.
  plugins: [{ name: 'renderer-root', config: () => ({ root: resolve('renderer') }) }, react(), tailwindcss()],
  build: {
    target: 'chrome111',
    license,
    minify: true,
    // An inlined font or image would need `data:` in the content security policy.
    assetsInlineLimit: 0,
    rolldownOptions: { input: resolve('renderer/index.html') },
  },
};

// `--mode main` and `--mode renderer` build that part alone.
export default defineConfig(({ mode }) => {
  if (mode === 'main') return { main };
  if (mode === 'renderer') return { renderer };
  return { main, preload, renderer };
});
