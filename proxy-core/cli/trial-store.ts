import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KIND_INFOS } from '../backends/kinds';
import { messageOf } from '../base/error-message';
import { systemKeychain } from '../config/keychain';
import { publicBackend } from '../config/snapshot';
import { readStartup } from '../config/startup';
import { type ConfigStore, openConfigStore } from '../config/store';
import { StartError } from '../contract/start';
import type { CliFlags } from './start-options';

/** Opens the configuration as a start would, but on a throwaway copy of the database. */
export async function withTrialStore<T>(flags: CliFlags, use: (store: ConfigStore) => T | Promise<T>): Promise<T> {
  const startup = readStartup(flags, process.env);
  const folder = mkdtempSync(join(tmpdir(), 'tandem-dash-'));
  const configPath = join(folder, 'config.db');
  let store: ConfigStore | undefined;
  try {
    // Even a read-only connection would leave files beside the original.
    for (const suffix of ['', '-wal']) {
      if (existsSync(startup.configPath + suffix)) copyFileSync(startup.configPath + suffix, configPath + suffix);
    }
    const keychain = flags.keychain ? systemKeychain({ create: false }) : null;
    store = await openConfigStore({ startup: { ...startup, configPath }, kinds: KIND_INFOS, keychain });
    return await use(store);
  } catch (error) {
    // The user knows nothing of the copy.
    const message = messageOf(error).replaceAll(configPath, startup.configPath);
    throw error instanceof StartError ? Object.assign(error, { message }) : new StartError(message, { cause: error });
  } finally {
    store?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

export function storedBackends({ snapshot, records, startup }: ConfigStore) {
  return snapshot.backends.map((backend) => publicBackend(backend, records, startup.environment));
}
