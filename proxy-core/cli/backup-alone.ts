import { existsSync } from 'node:fs';
import { backupRoutes } from '../admin/backup-routes';
import { claimDataDir } from '../config/owner';
import { readStartup } from '../config/startup';
import { StartError, type StartFlags } from '../contract/start';
import { openStores } from '../recovery/stores';
import type { Api } from './api';
import { inProcessApi } from './in-process-api';

/** Owns the data folder for as long as `use` takes. */
export async function withBackupRoutes<T>(flags: StartFlags, use: (api: Api) => Promise<T>): Promise<T> {
  const startup = readStartup(flags, process.env);
  if (!existsSync(startup.dataDir)) throw new StartError(`There is no data folder at ${startup.dataDir}.`);
  const steps: (() => unknown)[] = [(await claimDataDir(startup.dataDir)).release];
  try {
    const stores = await openStores({
      startup,
      keychain: null,
      // The flag that a start is given may keep rows for longer than the saved setting.
      prunes: false,
      onClose: (step) => steps.unshift(step),
      changed() {},
      onLedgerRestored() {},
    });
    return await use(inProcessApi(startup.dataDir, backupRoutes(stores)));
  } finally {
    for (const step of steps) await step();
  }
}
