import type { MasterKeySource } from '../contract/config-api';
import { StartError } from '../contract/start';
import type { CliFlags } from './start-options';
import { withTrialStore } from './trial-store';

export function describeKeySource(source: MasterKeySource, keyFile: string): string {
  return {
    environment: 'environment (TANDEM_SECRETS_KEY)',
    keychain: 'keychain (service tandemllm, account secrets-key)',
    file: `file (${keyFile})`,
    none: 'none yet; one is made when the first key is saved',
    locked: `locked: the stored keys need one that is not in TANDEM_SECRETS_KEY, the keychain or ${keyFile}`,
  }[source];
}

export function showSecrets(flags: CliFlags): Promise<void> {
  return withTrialStore(flags, ({ keySource, startup }) => {
    const line = `Master key: ${describeKeySource(keySource, startup.keyFile)}`;
    if (keySource === 'locked') throw new StartError(line);
    console.log(line);
  });
}

export function initSecrets(flags: CliFlags): Promise<void> {
  return withTrialStore(flags, async (store) => {
    const outcome = store.keySource === 'none' ? 'Created the master key' : 'A master key exists already';
    await store.masterKey();
    console.log(`${outcome}: ${describeKeySource(store.keySource, store.startup.keyFile)}`);
  });
}
