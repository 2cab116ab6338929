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

/** From Node 22.14 on, SQLite's package brings its own binary. */
function sqliteWorks() {
  if (Number(process.versions.napi) >= 10) return true;
  return spawnSync(process.execPath, ['-e', "require('better-sqlite3-node20')(':memory:')"]).status === 0;
}

/** Compiling against the headers that came with this Node saves a download. */
function localHeaders() {
  const prefix = join(process.execPath, '../..');
  return existsSync(join(prefix, 'include/node/node.h')) ? { npm_config_nodedir: prefix } : {};
}

/** @param {string} command */
function npm(command) {
  const env = { JOBS: 'max', ...localHeaders(), ...process.env };
  return spawnSync(`npm ${command} --loglevel=error`, { shell: true, stdio: 'inherit', env }).status === 0;
}

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function install() {
  console.log('Installing dependencies.');
  // An `npm install --global` from git passes its own settings on to this script.
  const here = '--prefix=. --global=false --location=project';
  // No package needs its install script, and one of them would call for Python and a compiler only to do nothing.
  if (!npm(`ci ${here} --ignore-scripts --include=dev --include=optional --no-audit --no-fund`)) {
    fail('The dependencies could not be installed; npm says why above.');
  }
}

function buildSqlite() {
  console.log(`Building SQLite for Node ${process.version}, which can take a few minutes.`);
  if (!existsSync('node_modules/better-sqlite3-node20')) install();
  npm('rebuild better-sqlite3-node20 --ignore-scripts=false');
  if (!sqliteWorks()) fail('SQLite could not be built. Use Node 22.14 or later, or install Python and a C++ compiler.');
}

if (!matchesLockfile()) install();
if (!process.argv.includes('--build-only') && !sqliteWorks()) buildSqlite();
