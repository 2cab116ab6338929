import type { Target } from '../backends/target';
import type { Rule } from '../contract/config';
import { matchesGlob } from '../contract/glob';
import { type Catalogue, isOffered, type KnownModel } from './catalogue';

export interface Route {
  step: 'prefix' | 'pool' | 'rule' | 'listed';
  target: Target;
  rule?: Rule;
  /** Of a pool. */
  members?: Target[];
}

export interface ListedModel {
  id: string;
  target: Target;
  contextLength: number | null;
}

/** Where each model id goes, for one state of the configuration and the model lists. */
export class RoutingTable {
  private readonly catalogues: Map<string, Catalogue>;
  /** By public id and by upstream id. */
  private readonly servers = new Map<string, KnownModel[]>();
  private readonly pools = new Map<string, KnownModel[]>();
  private listed: readonly ListedModel[] | undefined;

  constructor(
    catalogues: readonly Catalogue[],
    private readonly rules: readonly Rule[],
  ) {
    this.catalogues = new Map(catalogues.map((catalogue) => [catalogue.backend.id, catalogue]));
    for (const known of catalogues.flatMap((catalogue) => [...catalogue.models.values()])) {
      const pool = known.target.settings?.pool;
      if (pool) this.pools.set(pool, [...(this.pools.get(pool) ?? []), known]);
      for (const id of new Set([known.name, known.target.model])) {
        this.servers.set(id, [...(this.servers.get(id) ?? []), known]);
      }
    }
  }

  resolve(model: string): Route | undefined {
    const prefixed = this.prefixed(model);
    if (prefixed) return { step: 'prefix', target: prefixed };

    const members = this.pools.get(model)?.map(({ target }) => target);
    if (members?.[0]) return { step: 'pool', target: members.find(isOffered) ?? members[0], members };

    for (const rule of this.rules) {
      const catalogue = rule.enabled && matchesGlob(rule.pattern, model) && this.catalogues.get(rule.backend);
      if (catalogue) return { step: 'rule', target: catalogue.target(model), rule };
    }

    const [only, another] = this.serversOf(model);
    return only && !(another && isOffered(another.target)) ? { step: 'listed', target: only.target } : undefined;
  }

  /** Those that have the best claim: switched on before switched off, and a listed name before a renamed id. */
  serversOf(model: string): KnownModel[] {
    const all = this.servers.get(model) ?? [];
    if (all.length < 2) return all;
    const claim = (known: KnownModel): number => Number(isOffered(known.target)) * 2 + Number(known.name === model);
    const best = Math.max(...all.map(claim));
    return all.filter((known) => claim(known) === best);
  }

  /** A model's own list replaces its backend's. An entry without a model keeps the upstream id. */
  fallbacksOf({ backend, model, settings }: Target): Target[] {
    const entries = settings?.fallback.length ? settings.fallback : backend.fallback;
    return entries
      .flatMap((entry) => this.catalogues.get(entry)?.target(model) ?? this.prefixed(entry) ?? [])
      .filter((target) => target.backend !== backend || target.model !== model);
  }

  known(backendId: string, upstreamId: string): KnownModel | undefined {
    return this.catalogues.get(backendId)?.models.get(upstreamId);
  }

  /** The bare name only where it is unique and leads to this very model. */
  listedId({ name, target }: KnownModel): string {
    const bare = !this.pools.has(name) && this.serversOf(name).length === 1 && this.resolve(name)?.target === target;
    return bare ? name : `${target.backend.id}/${name}`;
  }

  listing(): readonly ListedModel[] {
    this.listed ??= this.list();
    return this.listed;
  }

  private list(): ListedModel[] {
    const models = [...this.catalogues.values()]
      .flatMap((catalogue) => [...catalogue.models.values()])
      .filter((known) => isOffered(known.target))
      .map((known) => ({ id: this.listedId(known), target: known.target, contextLength: known.contextLength }));
    return [...this.listedPools(), ...models];
  }

  /** A conversation may move between members, so a pool's context is its smallest member's. */
  private listedPools(): ListedModel[] {
    return [...this.pools].flatMap(([id, members]) => {
      const offered = members.filter(({ target }) => isOffered(target));
      const lengths = offered.flatMap(({ contextLength }) => contextLength ?? []);
      const contextLength = lengths.length > 0 ? Math.min(...lengths) : null;
      return offered[0] && !this.prefixed(id) ? [{ id, target: offered[0].target, contextLength }] : [];
    });
  }

  private prefixed(model: string): Target | undefined {
    const slash = model.indexOf('/');
    if (slash < 1 || slash === model.length - 1) return undefined;
    return this.catalogues.get(model.slice(0, slash))?.target(model.slice(slash + 1));
  }
}
