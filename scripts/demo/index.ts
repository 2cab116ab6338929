// `npm run demo`: the app as `npm start` runs it, on fake engines and a data folder that goes when it ends.
import '../end-with-npm.mjs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEngines } from './engines';
import { sendTraffic, USER_KEYS } from './traffic';

async function demo(): Promise<void> {
  // The user's own variables would bring in real backends, keys and files.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('TANDEM_'));
  const env = { ...Object.fromEntries(inherited), ...(await startEngines()), TANDEM_API_KEYS: USER_KEYS };
  const dataDir = mkdtempSync(join(tmpdir(), 'tandem-demo-'));
  console.log(`This is a demo. Its engines and traffic are made up, and ${dataDir} is deleted when it ends.`);

  const flags = ['--port=0', ...process.argv.slice(2), '--demo', '--no-keychain', `--data-dir=${dataDir}`];
  const app = spawn(process.execPath, ['scripts/start.mjs', ...flags], { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.kill());
  sendTraffic(dataDir);

  const [code] = await once(app, 'exit');
  rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
  process.exit(code ?? 1);
}

void demo();
