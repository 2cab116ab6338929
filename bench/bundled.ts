import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'vite';
import { scratchFolder } from './processes';

/** The conductor gathers its guards and skills in a way that only Vite understands, so it is timed as a bundle. */
export async function bundled<Module>(path: string): Promise<Module> {
  const outDir = scratchFolder();
  const output = { format: 'cjs', entryFileNames: 'entry.cjs', codeSplitting: false } as const;
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
    build: { ssr: path, outDir, rolldownOptions: { output } },
  });
  return createRequire(outDir)(join(outDir, 'entry.cjs'));
}
