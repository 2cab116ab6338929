import { sha256 } from '../base/sha256';
import { modelSettingsSchema, type Rule } from '../contract/config';
import type { KindInfo } from '../contract/kind';
import { StartError } from '../contract/start';
import { findKind, mergeBackend } from './backend-fields';
import type { Environment } from './environment';
import { ConfigError } from './errors';
import { ONLY, type Records, rulesOf } from './records';
import { checkFallbacks, requireBackend } from './references';
import { backendVariable } from './variables';

const RULE_ID_PREFIX = 'env-';

/** Writes the variables over the stored records, field by field. Keys stay out: they live in memory alone. */
export function applyEnvironment(records: Records, environment: Environment, kinds: KindInfo[]): void {
  applyBackends(records, environment, kinds);
  applyRoutes(records, environment);
  for (const { variable, model, ...fields } of [...environment.prices, ...environment.poolMembers]) {
    blame(variable, () => requireBackend(records, model, 'model'));
    records.model.set(model, modelSettingsSchema.parse({ ...records.model.get(model), ...fields }));
  }
  for (const { label, key } of environment.globals.api_keys ?? []) {
    const twin = [...records.user.values()].find((user) => user.key_sha256 === sha256(key));
    if (twin) throw new StartError(`TANDEM_API_KEYS: The key of "${label}" repeats the stored key of "${twin.label}".`);
  }
}

export function environmentRules({ routes }: Environment): (Rule & { variable: string })[] {
  return routes.map((route) => ({
    id: route.variable.replace('TANDEM_ROUTE_', RULE_ID_PREFIX),
    ...route,
    enabled: true,
  }));
}

function applyBackends(records: Records, { backends }: Environment, kinds: KindInfo[]): void {
  for (const [id, { key: _, ...fields }] of backends) {
    const current = records.backend.get(id);
    const variableOf = (field = '') => backendVariable(id, field);
    blame(variableOf, () => {
      const kind = fields.kind ?? current?.kind;
      if (!kind) throw new ConfigError(`Missing. The new backend "${id}" needs a kind.`, { field: 'kind' });
      // The key of a newly named cloud must not go to the address that was stored for another kind.
      const url = kind !== current?.kind && findKind(kind, kinds).default_url;
      const merged = mergeBackend(current, { id, ...(url && { url }), ...fields }, kinds);
      records.backend.set(id, { ...merged, key: current?.key ?? null });
    });
  }
  for (const [id, { fallback = [] }] of backends) {
    blame(backendVariable(id, 'fallback'), () => checkFallbacks(records, fallback));
  }
}

function applyRoutes(records: Records, environment: Environment): void {
  const fixed = environmentRules(environment).map(({ variable, ...rule }) => {
    blame(variable, () => requireBackend(records, rule.backend, 'backend'));
    return rule;
  });
  if (fixed.length === 0) return;
  // A rule whose variable was renumbered would otherwise be there twice.
  const isReplaced = ({ id, pattern }: Rule) =>
    fixed.some((rule) => rule.id === id || (rule.pattern === pattern && id.startsWith(RULE_ID_PREFIX)));
  records.rules.set(ONLY, { rules: [...fixed, ...rulesOf(records).filter((rule) => !isReplaced(rule))] });
}

function blame(variable: string | ((field?: string) => string), check: () => void): void {
  try {
    check();
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    throw new StartError(`${typeof variable === 'string' ? variable : variable(error.at.field)}: ${error.message}`);
  }
}
