import { Hono } from 'hono';
import { apiError } from '../admin/errors';
import { launchRoutes } from '../admin/launch-routes';
import type { AdminEnv } from '../admin/services';
import { KIND_INFOS } from '../backends/kinds';
import { claimDataDir, findOwner } from '../config/owner';
import { readStartup } from '../config/startup';
import { type ConfigStore, openConfigStore } from '../config/store';
import type { ApiErrorBody } from '../contract/config-api';
import { StartError, type StartFlags } from '../contract/start';
import { originOf } from '../relay/listener';
import { type ApiCall, callOwner } from './owner-api';
import { withTrialStore } from './trial-store';

/** The launch routes of the data folder's proxy, whether it runs or not. */
export class LaunchProxy {
  constructor(
    /** Where it listens, or will. */
    readonly origin: string,
    private readonly call: ApiCall,
  ) {}

  async send<Answer>(method: string, path: string, json: object = {}): Promise<Answer> {
    const response = await this.call(path, { method, body: JSON.stringify(json) });
    if (response.ok) return (await response.json()) as Answer;
    const { message, field } = ((await response.json()) as ApiErrorBody).error;
    throw new StartError(field ? `The backend's ${field}: ${message}` : message);
  }
}

type Use<T> = (proxy: LaunchProxy) => Promise<T>;

/** While no proxy runs, this process owns the folder for the moment that it takes. */
export async function withLaunchProxy<T>(flags: StartFlags, use: Use<T>, triesLeft = 5): Promise<T> {
  const startup = readStartup(flags, process.env);
  const owner = await findOwner(startup.dataDir);
  if (owner) return use(new LaunchProxy(owner.origin, (path, init) => callOwner(owner, path, init)));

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
export function withTrialProxy<T>(flags: StartFlags, use: Use<T>): Promise<T> {
  return withTrialStore({ ...flags, keychain: false }, async (store) =>
    use(proxyOn(store, (await findOwner(store.startup.dataDir))?.origin)),
  );
}

function proxyOn(config: ConfigStore, origin = originOf(config.snapshot.settings)): LaunchProxy {
  const app = new Hono<AdminEnv>()
    .use((context, next) => {
      context.set('actor', 'local');
      return next();
    })
    .route('/', launchRoutes({ config }))
    .onError(apiError);
  return new LaunchProxy(origin, async (path, init) => app.request(path, init));
}
