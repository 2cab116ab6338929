import { launchRoutes } from '../admin/launch-routes';
import { KIND_INFOS } from '../backends/kinds';
import { claimDataDir } from '../config/owner';
import { readStartup } from '../config/startup';
import { type ConfigStore, openConfigStore } from '../config/store';
import type { StartFlags } from '../contract/start';
import { originOf } from '../relay/listener';
import { type Api, ownerApi } from './api';
import { inProcessApi } from './in-process-api';
import { withTrialStore } from './trial-store';

type Use<T> = (proxy: Api) => Promise<T>;

/** The launch routes of the data folder's proxy. While none runs, this process owns the folder for a moment. */
export async function withLaunchProxy<T>(flags: StartFlags, use: Use<T>, triesLeft = 5): Promise<T> {
  const owner = await ownerApi(flags);
  if (owner) return use(owner);

  const startup = readStartup(flags, process.env);
  const claim = await claimDataDir(startup.dataDir).catch((error) => {
    // The folder may be held by another launch, or by a proxy that is still starting.
    if (triesLeft === 0) throw error;
  });
  if (!claim) return withLaunchProxy(flags, use, triesLeft - 1);
  let store: ConfigStore | undefined;
  try {
    store = await openConfigStore({ startup, kinds: KIND_INFOS, keychain: null });
    return await use(proxyOn(store));
  } finally {
    store?.close();
    claim.release();
  }
}

/** Checks all that a launch would, on a copy of the configuration. */
export async function withTrialProxy<T>(flags: StartFlags, use: Use<T>): Promise<T> {
  const owner = await ownerApi(flags);
  return withTrialStore({ ...flags, keychain: false }, (store) => use(proxyOn(store, owner?.origin)));
}

function proxyOn(config: ConfigStore, origin = originOf(config.snapshot.settings)): Api {
  return inProcessApi(origin, launchRoutes({ config }));
}
