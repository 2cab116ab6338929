import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Backend, ConfigSource } from '../contract/config';
import type { LoadedModel } from '../contract/figures';
import type { BackendHealth, DiscoveredModel, ProbeResult } from '../contract/fleet';
import { readLoadedModels, withLoadedContexts } from './figures/loaded-models';
import { kindOf } from './kinds';
import { linkTo, type Reachable } from './link';
import type { ModelCache } from './model-cache';
import { isOwnAddress } from './own-address';
import { isUp, probe, unanswered } from './probe';
import type { Upstream } from './upstream';

interface Watch {
  backend: Backend;
  health: BackendHealth;
  models: readonly DiscoveredModel[];
  loaded: LoadedModel[] | null;
  probing: Promise<ProbeResult> | undefined;
  probedAt: number;
  nextProbe: NodeJS.Timeout | undefined;
}

const UNCHECKED: BackendHealth = { state: 'unknown', error: null, latency_ms: null, checked_ms: null };
const LOCKED = 'Its key cannot be read without the master key.';
const OWN_ADDRESS = "This is Tandem Dash's own address. Give the engine's.";
const MIN_RECHECK_MS = 2000;

const isActive = (backend: Backend): boolean => backend.enabled && !backend.key_locked;
const reachOf = ({ kind, url, key, enabled, key_locked }: Backend) => ({ kind, url, key, enabled, key_locked });

/** Keeps each backend's health and model list current. A backend that is switched off is never called. */
export class Fleet {
  /** Rises whenever a model list changes. */
  version = 0;
  private watches = new Map<string, Watch>();
  private readonly unsubscribe: () => void;

  constructor(
    private readonly config: ConfigSource,
    private readonly upstream: Upstream,
    private readonly cache: ModelCache,
    private readonly onChange: () => void,
  ) {
    this.follow(config.snapshot.backends, cache.read());
    this.unsubscribe = config.subscribe(({ backends }) => this.follow(backends, new Map(this.listsByUrl())));
  }

  health(id: string): BackendHealth {
    return this.watches.get(id)?.health ?? UNCHECKED;
  }

  discovered(id: string): readonly DiscoveredModel[] {
    return this.watches.get(id)?.models ?? [];
  }

  /** Null for an engine that does not say. */
  loaded(id: string): LoadedModel[] | null {
    return this.watches.get(id)?.loaded ?? null;
  }

  async probe(backend: Reachable, seconds?: number): Promise<ProbeResult> {
    if (isOwnAddress(linkTo(backend).base, this.config.snapshot.settings)) return unanswered('other', OWN_ADDRESS);
    return probe(this.upstream, backend, seconds);
  }

  /** Probes a saved backend now, and keeps the result. */
  async refresh(id: string): Promise<ProbeResult> {
    const watch = this.watches.get(id);
    if (!watch) throw new Error(`There is no backend "${id}".`);
    await watch.probing;
    return this.check(watch);
  }

  /** Looks again soon after traffic disagreed with what is known. */
  recheck(id: string): void {
    const watch = this.watches.get(id);
    if (watch && isActive(watch.backend) && performance.now() - watch.probedAt > MIN_RECHECK_MS) void this.check(watch);
  }

  /** Resolves once the probes under way have ended, or have run for `patienceMs`. */
  async settled(patienceMs = 1000): Promise<void> {
    const waits = [...this.watches.values()].map(({ probing, probedAt }) => {
      const left = probedAt + patienceMs - performance.now();
      return probing && left > 0 && Promise.race([probing, sleep(left, undefined, { ref: false })]);
    });
    await Promise.all(waits);
  }

  close(): Promise<void> {
    this.unsubscribe();
    this.follow([], new Map());
    return this.cache.written();
  }

  private listsByUrl(): [string, readonly DiscoveredModel[]][] {
    return [...this.watches.values()].map(({ backend, models }) => [backend.url, models]);
  }

  private follow(backends: readonly Backend[], knownLists: ReadonlyMap<string, readonly DiscoveredModel[]>): void {
    const before = this.watches;
    this.watches = new Map();
    for (const backend of backends) {
      const kept = before.get(backend.id);
      const unchanged = kept && isDeepStrictEqual(reachOf(kept.backend), reachOf(backend));
      if (unchanged) before.delete(backend.id);
      const watch = unchanged ? Object.assign(kept, { backend }) : newWatch(backend, knownLists.get(backend.url) ?? []);
      this.watches.set(backend.id, watch);
      if (!unchanged && isActive(backend)) void this.check(watch);
    }
    for (const dropped of before.values()) clearTimeout(dropped.nextProbe);
  }

  private check(watch: Watch): Promise<ProbeResult> {
    if (watch.probing) return watch.probing;
    clearTimeout(watch.nextProbe);
    watch.probedAt = performance.now();
    watch.probing = this.look(watch).then((result) => {
      watch.probing = undefined;
      if (this.watches.get(watch.backend.id) === watch) this.keep(watch, result);
      return result;
    });
    return watch.probing;
  }

  /** Where the model list is silent on context sizes, the page of loaded models has them. */
  private async look(watch: Watch): Promise<ProbeResult> {
    const link = linkTo(watch.backend);
    const source = link.kind.figures.loadedModels;
    if (!source) return this.probe(watch.backend);
    const [result, loaded] = await Promise.all([
      this.probe(watch.backend),
      readLoadedModels(this.upstream, link, source),
    ]);
    watch.loaded = loaded;
    return { ...result, models: withLoadedContexts(result.models, loaded, watch.models) };
  }

  private keep(watch: Watch, result: ProbeResult): void {
    const { backend, health: before } = watch;
    const listChanged = result.ok && !isDeepStrictEqual(watch.models, result.models);
    if (listChanged) {
      watch.models = result.models;
      this.version += 1;
      this.cache.write(this.listsByUrl());
    }
    if (isActive(backend)) {
      const up = isUp(backend, result);
      const { latency_ms } = result;
      watch.health = { state: up ? 'up' : 'down', error: up ? null : result.error, latency_ms, checked_ms: Date.now() };
      watch.nextProbe = setTimeout(() => this.check(watch), kindOf(backend.kind).healthEverySeconds * 1000).unref();
    }
    if (listChanged || before.state !== watch.health.state || before.error !== watch.health.error) this.onChange();
  }
}

function newWatch(backend: Backend, models: readonly DiscoveredModel[]): Watch {
  let health = UNCHECKED;
  if (!backend.enabled) health = { ...UNCHECKED, state: 'off' };
  else if (backend.key_locked) health = { ...UNCHECKED, state: 'locked', error: LOCKED };
  return { backend, health, models, loaded: null, probing: undefined, probedAt: 0, nextProbe: undefined };
}
