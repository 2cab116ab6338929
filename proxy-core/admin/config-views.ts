import { notFound } from '../config/errors';
import { backendLocks, modelLocks } from '../config/locks';
import { environmentRules } from '../config/overlay';
import { ONLY } from '../config/records';
import { environmentUsers, publicBackend } from '../config/snapshot';
import type { ConfigStore } from '../config/store';
import { type Backend, modelSettingsSchema } from '../contract/config';
import type { BackendView, ConfigView, ModelView, RuleView, UserView } from '../contract/config-api';
import { clientIdOf } from '../contract/ledger';
import { resolveFeatures } from '../contract/switches';
import type { Services } from './services';

export type ConfigServices = Pick<Services, 'config' | 'fleet' | 'router'>;

const DEFAULT_MODEL_SETTINGS = modelSettingsSchema.parse({});

/** With thousands of models the view is a megabyte, and the tray and each window ask for it after every change. */
export function keptConfigJson(services: ConfigServices): () => Uint8Array<ArrayBuffer> {
  const { config, fleet } = services;
  let kept: { sources: unknown[]; json: Uint8Array<ArrayBuffer> } | undefined;
  return () => {
    const { snapshot, keySource } = config;
    const sources = [snapshot, keySource, fleet.version, ...snapshot.backends.map(({ id }) => fleet.health(id))];
    if (!kept?.sources.every((source, index) => source === sources[index])) {
      kept = { sources, json: Buffer.from(JSON.stringify(configView(services))) };
    }
    return kept.json;
  };
}

function configView(services: ConfigServices): ConfigView {
  const { config } = services;
  return {
    backends: backendViews(services),
    rules: ruleViews(config),
    rules_version: config.versionOf('rules', ONLY),
    users: userViews(config),
    settings: settingsView(config),
    kinds: config.kinds,
    setup_needed: config.snapshot.backends.length === 0,
    key_source: config.keySource,
    harness_defaults: { local: resolveFeatures('on', false), cloud: resolveFeatures('on', true) },
  };
}

export function backendViews(services: ConfigServices): BackendView[] {
  return services.config.snapshot.backends.map(({ id }) => backendView(services, id));
}

export function backendView(services: ConfigServices, id: string): BackendView {
  const { config, fleet } = services;
  const backend = config.snapshot.backends.find((candidate) => candidate.id === id) ?? notFound(`backend "${id}"`);
  return {
    ...publicBackend(backend, config.records, config.startup.environment),
    version: config.versionOf('backend', id),
    locks: backendLocks(config.startup.environment, id),
    health: fleet.health(id),
    model_rows: modelViews(services, backend),
  };
}

function modelViews({ config, fleet, router }: ConfigServices, backend: Backend): ModelView[] {
  const discovered = new Map(fleet.discovered(backend.id).map((model) => [model.id, model]));
  const served = backend.models_mode === 'discover' ? discovered.keys() : [];
  const { environment } = config.startup;
  return [...new Set([...backend.models, ...served, ...backend.model_settings.keys()])].map((id) => {
    const saved = backend.model_settings.get(id);
    // Named one by one, since a spread takes several times as long, and a cloud lists thousands of models.
    const { public_id, pool, enabled, context_length, price, fallback, features } = saved ?? DEFAULT_MODEL_SETTINGS;
    const found = discovered.get(id);
    return {
      id,
      public_id,
      pool,
      enabled,
      context_length,
      price,
      fallback,
      features,
      listed_as: router.listedAs(backend.id, id),
      discovered: found !== undefined,
      discovered_context_length: found?.context_length ?? null,
      locks: saved ? modelLocks(environment, `${backend.id}/${id}`) : {},
    };
  });
}

export function ruleViews({ snapshot, startup }: ConfigStore): RuleView[] {
  const fixed = environmentRules(startup.environment);
  return snapshot.rules.map((rule, index) => ({ ...rule, variable: fixed[index]?.variable ?? null }));
}

export function userViews(config: ConfigStore): UserView[] {
  const fixed = environmentUsers(config.startup.environment).map((user) => ({
    ...user,
    created_ms: null,
    variable: 'TANDEM_API_KEYS',
  }));
  const stored = [...config.records.user].map(([id, user]) => ({ id, ...user, variable: null }));
  return [...fixed, ...stored].map(({ key_sha256, ...user }) => ({
    ...user,
    client_id: clientIdOf(key_sha256),
    version: config.versionOf('user', user.id),
  }));
}

export function userView(config: ConfigStore, id: string): UserView {
  return userViews(config).find((user) => user.id === id) ?? notFound(`user "${id}"`);
}

export function settingsView(config: ConfigStore): ConfigView['settings'] {
  return {
    ...config.snapshot.settings,
    version: config.versionOf('settings', ONLY),
    locks: config.startup.settingLocks,
  };
}
