import { Fleet } from '../backends/fleet';
import { ModelCache } from '../backends/model-cache';
import { Upstream } from '../backends/upstream';
import type { ConfigStore } from '../config/store';
import { Router } from '../relay/router';

class ReadOnlyModelCache extends ModelCache {
  override write(): void {}
}

/** Asks the backends as a start would, and changes nothing in the data folder. */
export async function withTrialFleet<T>(
  config: ConfigStore,
  use: (routing: { config: ConfigStore; fleet: Fleet; router: Router }) => Promise<T>,
): Promise<T> {
  const upstream = new Upstream(config.startup.network);
  const fleet = new Fleet(config, upstream, new ReadOnlyModelCache(config.startup.dataDir), () => {});
  try {
    return await use({ config, fleet, router: new Router(config, fleet) });
  } finally {
    await Promise.all([fleet.close(), upstream.close()]);
  }
}
