// `npm run demo`: the app as `npm start` runs it, on fake engines and a data folder that goes when it ends.
import '../end-with-npm.mjs';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setUp } from './set-up';
import { sendTraffic } from './traffic';

async function demo(): Promise<void> {
  let app: ChildProcess | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => (app ? app.kill() : process.exit(1)));
  const dataDir = mkdtempSync(join(tmpdir(), 'tandem-demo-'));
  process.on('exit', () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  console.log(`This is a demo. Its engines and traffic are made up, and ${dataDir} is deleted when it ends.`);
  const cast = await setUp(dataDir);

  // The user's own variables would bring in real backends, keys and files.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('TANDEM_')));
  const flags = ['--port=0', ...process.argv.slice(2), '--demo', '--no-keychain', `--data-dir=${dataDir}`];
  app = spawn(process.execPath, ['scripts/start.mjs', ...flags], { stdio: 'inherit', env });
  sendTraffic(dataDir, cast);

  const [code] = await once(app, 'exit');
  process.exit(code ?? 1);
}

void demo();
