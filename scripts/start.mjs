// `npm start`: installs and builds what is missing, then runs the desktop app, or else the headless server.
import './end-with-npm.mjs';
import './install.mjs';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

const SOURCES = [
  'main',
  'preload',
  'renderer',
  'proxy-core',
  'resources',
  'electron.vite.config.ts',
  'package-lock.json',
];
const CLI = resolve('out/main/cli.js');
const OUTPUTS = [CLI, 'out/preload/index.js', 'out/renderer/index.html'];
/** An Electron that crashes sooner than this never got going: its sandbox or the display was refused. */
const LAUNCH_MS = 10_000;
const CRASH_SIGNALS = ['SIGTRAP', 'SIGABRT', 'SIGSEGV', 'SIGILL'];
/** The exit code of a program that lacks a system library. */
const CANNOT_LOAD = 127;

const require = createRequire(import.meta.url);
const args = process.argv.slice(2);

/** @param {string} path @returns {number} */
function lastChange(path) {
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

function buildIfStale() {
  const changed = Math.max(...SOURCES.map(lastChange));
  if (OUTPUTS.every((file) => existsSync(file) && lastChange(file) > changed)) return;
  console.log('Building.');
  const { status } = spawnSync('npm run --silent build -- --logLevel error', { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

function hasDisplay() {
  if (process.platform === 'win32') return true;
  if (process.platform === 'darwin') return !process.env.SSH_CONNECTION;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Electron's package downloads its binary on first use. @returns {string | null} */
function electronBinary() {
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    if (!existsSync('node_modules/electron/path.txt')) console.log('Downloading Electron.');
    if (spawnSync(process.execPath, [require.resolve('electron/install.js')]).status !== 0) return null;
  }
  const binary = String(require('electron'));
  return existsSync(binary) ? binary : null;
}

/** Ends the process when the app ends. @returns {Promise<string>} why the app cannot run here */
async function runDesktop() {
  if (!hasDisplay()) return 'There is no display';
  const binary = electronBinary();
  if (!binary) return 'The Electron binary is missing and could not be downloaded (`npx install-electron` says why)';

  // Chromium refuses to run as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Terminals inside Electron editors can set this variable, which would start plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const started = Date.now();
  const app = spawn(binary, ['.', ...asRoot, ...args], { stdio: 'inherit', env });
  const stop = () => app.kill();
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const [code, signal] = await once(app, 'exit').catch(() => [CANNOT_LOAD]);
  process.off('SIGINT', stop).off('SIGTERM', stop);

  const failedToLaunch = code === CANNOT_LOAD || (CRASH_SIGNALS.includes(signal) && Date.now() - started < LAUNCH_MS);
  return failedToLaunch ? 'Electron cannot run on this system' : process.exit(code ?? 1);
}

function runHeadless() {
  process.argv = [process.execPath, CLI, 'serve', ...args];
  require(CLI);
}

buildIfStale();
if (!args.includes('--help')) {
  console.log(`${await runDesktop()}, so Tandem Dash runs headless. Its screens are at /dashboard/ in a browser.`);
}
runHeadless();
