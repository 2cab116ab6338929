import type { Fleet } from '../backends/fleet';
import type { Startup } from '../config/startup';
import type { ConfigStore } from '../config/store';
import type { DoctorReport } from '../contract/doctor';
import type { LedgerHealth } from '../contract/usage';
import { checkBackends } from './backends';
import { checkDataFolder } from './data-folder';
import { checkKeychain } from './keychain';

interface Patient {
  config: ConfigStore;
  fleet: Fleet;
  /** Names the real files, where `config` may be open on a copy. */
  startup: Startup;
  /** Absent while the proxy is stopped. */
  ledger?: LedgerHealth;
}

/** The checks that are the same whether or not the proxy runs, and whoever asks. */
export async function examine({ config, fleet, startup, ledger }: Patient): Promise<DoctorReport> {
  // First, since a keychain that has been unlocked meanwhile gives backends their keys.
  const keychain = await checkKeychain(config);
  const backends = await checkBackends(config.snapshot.backends, fleet);
  return { keychain, data: checkDataFolder(startup, ledger), backends };
}
