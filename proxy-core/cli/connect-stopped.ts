import { connectAddress } from '../admin/connect-target';
import type { ConfigStore } from '../config/store';
import { ConnectError } from '../connect/connect-error';
import { originOf } from '../relay/listener';
import { apiAt } from './api';
import { othersProxy, PATIENCE_MS, type ProxyAccess } from './connect-proxy';
import type { CliFlags } from './start-options';
import { withTrialFleet } from './trial-fleet';
import { withTrialStore } from './trial-store';

/** For a data folder that has no owner. Another user's proxy may hold its port all the same. */
export function withStoppedProxy(
  flags: CliFlags,
  key: string | undefined,
  use: (proxy: ProxyAccess) => Promise<void>,
): Promise<void> {
  return withTrialStore(flags, async (store) => {
    const origin = originOf(store.snapshot.settings);
    const health = await apiAt(origin, undefined, PATIENCE_MS)
      .call('GET', '/health')
      .catch(() => null);
    return use(health ? othersProxy(origin, key) : stoppedProxy(store, origin));
  });
}

function stoppedProxy(store: ConfigStore, origin: string): ProxyAccess {
  const refuse = () => Promise.reject(new ConnectError('Keys are made and revoked only while Tandem Dash runs.'));
  return {
    target: (model) =>
      withTrialFleet(store, async ({ fleet, router }) => {
        await fleet.settled(PATIENCE_MS);
        const route = router.resolve(model);
        console.log('Tandem Dash is not running; start it before the agent.');
        if (!route) console.log(router.explain(model).reason);
        const context_length = route ? router.contextLength(route.target) : null;
        return { ...connectAddress(origin, store.snapshot.access), context_length };
      }),
    keys: { create: refuse, revoke: refuse, exists: async (id) => store.snapshot.users.some((user) => user.id === id) },
  };
}
