import type { Fleet } from '../backends/fleet';
import { kindOf } from '../backends/kinds';
import type { Target } from '../backends/target';
import type { ConfigSnapshot, ConfigSource } from '../contract/config';
import type { RouteExplanation } from '../contract/fleet';
import { Refusal } from '../protocols/failure';
import { Catalogue, isOffered } from './catalogue';
import { type ListedModel, type Route, RoutingTable } from './routing-table';

const DISCOVERY_PATIENCE_MS = 1500;

/** Answers routing questions from a table that follows the configuration and the backends' model lists. */
export class Router {
  private built: { config: ConfigSnapshot; fleetVersion: number; table: RoutingTable } | undefined;

  constructor(
    private readonly config: ConfigSource,
    private readonly fleet: Fleet,
  ) {}

  resolve(model: string): Route | undefined {
    return this.table.resolve(model);
  }

  /** For an id that `resolve` does not know: a local engine may have loaded that model a moment ago. */
  async resolveAfterDiscovery(model: string): Promise<Route> {
    for (const { id, kind } of this.config.snapshot.backends) if (!kindOf(kind).cloud) this.fleet.recheck(id);
    await this.fleet.settled(DISCOVERY_PATIENCE_MS);
    const route = this.resolve(model);
    if (!route) throw new Refusal({ status: 404, code: 'model_not_found', message: this.whyNoRoute(model) });
    return route;
  }

  /** In the order given, but those known to be down come last. */
  fallbacksOf(target: Target): Target[] {
    const isDown = ({ backend }: Target): number => Number(this.fleet.health(backend.id).state === 'down');
    return this.table.fallbacksOf(target).sort((a, b) => isDown(a) - isDown(b));
  }

  listing(): readonly ListedModel[] {
    return this.table.listing();
  }

  listedAs(backendId: string, upstreamId: string): string | null {
    const known = this.table.known(backendId, upstreamId);
    return known && isOffered(known.target) ? this.table.listedId(known) : null;
  }

  contextLength({ backend, model, settings }: Target): number | null {
    return settings?.context_length ?? this.table.known(backend.id, model)?.contextLength ?? null;
  }

  explain(model: string): RouteExplanation {
    const route = this.resolve(model);
    if (!route) return { model, step: 'none', reason: this.whyNoRoute(model), targets: [] };
    const { id } = route.target.backend;
    const reasons = {
      prefix: `The id starts with the backend's name, "${id}/".`,
      pool: 'The id is a pool. A conversation goes to the least busy healthy member, and then stays there.',
      rule: `The rule "${route.rule?.pattern}" is the first that matches, and it names ${id}.`,
      listed: `No prefix or rule applies, and ${id} is the one backend that serves this id.`,
    };
    const targets = [...(route.members ?? [route.target]), ...this.fallbacksOf(route.target)].map((target) => ({
      backend: target.backend.id,
      model: target.model,
      enabled: isOffered(target),
    }));
    return { model, step: route.step, reason: reasons[route.step], targets };
  }

  private whyNoRoute(model: string): string {
    const forms = this.table.serversOf(model).map(({ name, target }) => `${target.backend.id}/${name}`);
    if (forms.length > 0) return `Several backends serve "${model}". Ask for one of: ${forms.join(', ')}.`;
    const { backends } = this.config.snapshot;
    if (backends.length === 0) return `The model "${model}" was not found, because no backend has been added yet.`;
    const down = backends.filter(({ id }) => this.fleet.health(id).state === 'down').map(({ id }) => id);
    const hint = down.length > 0 ? ` Not answering at the moment: ${down.join(', ')}.` : '';
    return `The model "${model}" was not found on any backend. GET /v1/models lists the ids.${hint}`;
  }

  private get table(): RoutingTable {
    const config = this.config.snapshot;
    if (this.built?.config !== config || this.built.fleetVersion !== this.fleet.version) {
      const catalogues = config.backends.map((backend) => new Catalogue(backend, this.fleet.discovered(backend.id)));
      this.built = { config, fleetVersion: this.fleet.version, table: new RoutingTable(catalogues, config.rules) };
    }
    return this.built.table;
  }
}
