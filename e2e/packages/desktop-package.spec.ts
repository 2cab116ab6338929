import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect, test } from '@playwright/test';
import { installed } from '../installed';

const inPackage = (path: string) => join(installed('TEST_PACKAGES_DIR'), 'linux-unpacked', path);

test('the package holds the build, two native modules and the licences', () => {
  const paths = listPackage(inPackage('resources/app.asar'), { isPack: false });
  expect(paths.filter((path) => path.split('/').length <= 3).sort()).toEqual([
    '/node_modules',
    '/node_modules/better-sqlite3',
    '/node_modules/keytar',
    '/out',
    '/out/main',
    '/out/preload',
    '/out/renderer',
    '/package.json',
  ]);
  expect(paths.filter((path) => /\.(node|c|cc|cpp|h|ts|map)$/.test(path)).sort()).toEqual([
    `/node_modules/better-sqlite3/prebuilds/linux-${process.arch}.node`,
    `/node_modules/keytar/prebuilds/linux-${process.arch}/keytar.node`,
  ]);
  expect(readdirSync(inPackage('resources'))).toEqual(expect.arrayContaining(['LICENSE', 'THIRD-PARTY-NOTICES.md']));
});

test('the unpacked SQLite works', () => {
  const node = join(installed('TEST_PACKAGES_DIR'), 'tools/bin/node');
  const script = "require(process.argv[1])(':memory:').prepare('select 6 * 7').pluck().get()";
  const sqlite = inPackage('resources/app.asar.unpacked/node_modules/better-sqlite3');
  expect(execFileSync(node, ['-p', `String(${script})`, sqlite], { encoding: 'utf8' })).toBe('42\n');
});

test('the fuses are set in the executable', async () => {
  const [off, on] = Buffer.from('01');
  expect(await getCurrentFuseWire(inPackage('tandem-dash-desktop'))).toMatchObject({
    [FuseV1Options.RunAsNode]: off,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: off,
    [FuseV1Options.EnableNodeCliInspectArguments]: off,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: on,
    [FuseV1Options.OnlyLoadAppFromAsar]: on,
  });
});
