import { type Target, targetOn } from '../backends/target';
import type { Backend } from '../contract/config';
import type { DiscoveredModel } from '../contract/fleet';

export interface KnownModel {
  /** Its public id if it has one, else the upstream id. */
  name: string;
  target: Target;
  contextLength: number | null;
}

export const isOffered = ({ backend, settings }: Target): boolean => backend.enabled && settings?.enabled !== false;

/** One backend's models: the ones that it lists and the ones given by hand. */
export class Catalogue {
  readonly models = new Map<string, KnownModel>();
  private readonly upstreamIdOf = new Map<string, string>();

  constructor(
    readonly backend: Backend,
    discovered: readonly DiscoveredModel[],
  ) {
    const lengths = new Map(discovered.map((model) => [model.id, model.context_length]));
    const ids = backend.models_mode === 'list' ? [...backend.models] : [...lengths.keys(), ...backend.models];
    for (const [id, { public_id, pool }] of backend.model_settings) {
      if (public_id) this.upstreamIdOf.set(public_id, id);
      if (public_id || pool) ids.push(id);
    }
    for (const id of ids) {
      const target = targetOn(backend, id);
      const contextLength = target.settings?.context_length ?? lengths.get(id) ?? null;
      this.models.set(id, { name: target.settings?.public_id ?? id, target, contextLength });
    }
  }

  /** By public or upstream id. */
  find(id: string): KnownModel | undefined {
    return this.models.get(this.upstreamIdOf.get(id) ?? id);
  }

  /** A prefix or a rule routes an id even when the backend does not list it. */
  target(id: string): Target {
    return this.find(id)?.target ?? targetOn(this.backend, id);
  }
}
