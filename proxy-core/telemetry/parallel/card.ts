import { EngineWatch } from '../../backends/figures/engine-watch';
import type { Fleet } from '../../backends/fleet';
import { kindOf } from '../../backends/kinds';
import { type MachineWatch, watchMachine } from '../../backends/machine/machine-watch';
import type { ThisMachine } from '../../backends/machine/this-machine';
import type { Upstream } from '../../backends/upstream';
import type { Collector } from '../../collect/collector';
import type { Backend } from '../../contract/config';
import { type Advice, NO_ENGINE_FIGURES } from '../../contract/figures';
import type { BackendCard, Lane } from '../../contract/parallel';
import type { Observer } from '../observer';
import { answersWithoutCache, trafficOf } from './traffic';

export interface CardServices {
  upstream: Upstream;
  fleet: Fleet;
  observer: Observer;
  collector: Pick<Collector, 'figures'>;
}

/** An engine may leave the count out when it is zero, so one answer without it says little. */
const ANSWERS_BEFORE_CACHE_HINT = 3;

/** All that is known of one backend, for as long as its settings stay the same. */
export class Card {
  engine: EngineWatch | undefined;
  private readonly machine: MachineWatch | undefined;

  constructor(
    private readonly services: CardServices,
    readonly backend: Backend,
    here: ThisMachine,
  ) {
    if (backend.enabled) this.machine = watchMachine(backend, services.upstream, here);
  }

  refresh(hasRequests: boolean): Promise<unknown> {
    const { fleet, upstream } = this.services;
    // An engine that comes back may have other flags, so nothing is kept of it, not even a back-off.
    const reachable = ['up', 'unknown'].includes(fleet.health(this.backend.id).state);
    this.engine = reachable ? (this.engine ?? new EngineWatch(upstream, this.backend)) : undefined;
    return Promise.all([this.engine?.refresh(hasRequests), this.machine?.refresh()]);
  }

  view(lanes: readonly Lane[], now: number): BackendCard {
    const { fleet, observer, collector } = this.services;
    const { id, label, kind, max_inflight } = this.backend;
    const recent = observer.activity.of(id);
    const scraped = this.engine?.metrics?.value;
    const plugin = collector.figures(id);
    const engine = plugin ? { ...(scraped ?? NO_ENGINE_FIGURES), ...plugin.figures } : scraped;
    return {
      id,
      label: label || id,
      kind_label: kindOf(kind).label,
      version: this.engine?.version?.value || plugin?.engine_version || null,
      health: fleet.health(id),
      max_inflight,
      ...trafficOf([recent], lanes, now),
      history: recent.history(now),
      engine: engine ? { ...engine, source: plugin ? 'plugin' : 'metrics' } : null,
      loaded: fleet.loaded(id),
      machine: this.machine?.figures() ?? null,
      advice: [
        ...observer.overflows.advice(id),
        ...(this.engine?.advice() ?? []),
        ...(engine?.cache_hit_rate === 0 ? [] : this.cacheAdvice(answersWithoutCache(recent, now))),
        ...(this.machine?.advice() ?? []),
      ],
    };
  }

  private cacheAdvice(answers: number): Advice[] {
    const flag = kindOf(this.backend.kind).figures.cachedTokensFlag;
    if (!flag || answers < ANSWERS_BEFORE_CACHE_HINT) return [];
    return [{ level: 'hint', text: `Its answers do not state cached tokens. The engine's \`${flag}\` adds them.` }];
  }
}
