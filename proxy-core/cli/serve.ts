import { join } from 'node:path';
import { systemKeychain } from '../config/keychain';
import { startCore } from '../index';
import type { CliFlags } from './start-options';

export async function serve(flags: CliFlags): Promise<void> {
  // The handlers stay on: under npm, Ctrl-C arrives twice, and the second must not cut the drain short.
  const stopped = new Promise((stop) => process.on('SIGINT', stop).on('SIGTERM', stop));
  const core = await startCore({
    flags,
    env: process.env,
    keychain: flags.keychain ? systemKeychain({ create: false }) : null,
    dashboardDir: join(__dirname, '../renderer'),
  });
  const { version, base_url } = core.status();
  console.log(`Tandem Dash ${version}\nBase URL   ${base_url}\nDashboard  ${new URL('/dashboard/', base_url)}`);
  await stopped;
  await core.close();
}
