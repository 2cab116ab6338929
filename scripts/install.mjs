// Brings node_modules up to date. It runs before anything is installed, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** @param {string} lockfile @returns {Packages} */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

/** npm records what it installed; an optional package may be absent because it is for another system. */
function matchesLockfile() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(([path, wanted]) =>
    installed[path] ? installed[path].version === wanted.version : path === '' || wanted.optional,
  );
}

/** Node 20's SQLite is compiled on the spot, and npm skips it without a word when that fails. */
function sqliteWorks() {
  if (Number(process.versions.napi) >= 10) return true;
  return spawnSync(process.execPath, ['-e', "require('better-sqlite3-node20')(':memory:')"]).status === 0;
}

/** Compiling against the headers that came with this Node saves a download. */
function localHeaders() {
  const prefix = join(process.execPath, '../..');
  return existsSync(join(prefix, 'include/node/node.h')) ? { npm_config_nodedir: prefix } : {};
}

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

if (!matchesLockfile() || !sqliteWorks()) {
  console.log('Installing dependencies. On Node 20 this may compile SQLite, which takes a few minutes.');
  const { status } = spawnSync('npm ci --include=dev --include=optional --no-audit --no-fund', {
    shell: true,
    stdio: 'inherit',
    env: { JOBS: 'max', ...localHeaders(), ...process.env },
  });
  if (status !== 0) fail('The dependencies could not be installed; npm says why above.');
  if (!sqliteWorks()) {
    fail(
      `SQLite could not be compiled for Node ${process.version}. Use Node 22.14 or later, or install a C++ compiler.`,
    );
  }
}
