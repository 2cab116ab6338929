import { ConfigError } from './errors';
import { backendOf, ONLY, type Records, rulesOf } from './records';

// Rules, fallbacks and models name backends. No change may leave such a name dangling.

export function requireBackend(records: Records, reference: string, field: string): void {
  const id = backendOf(reference);
  if (records.backend.has(id)) return;
  const known = records.backend.size > 0 ? ` The backends are ${[...records.backend.keys()].join(', ')}.` : '';
  throw new ConfigError(`There is no backend "${id}".${known}`, { field });
}

export function checkFallbacks(records: Records, fallback: readonly string[]): void {
  for (const reference of fallback) {
    requireBackend(records, reference, 'fallback');
    if (reference.endsWith('/')) throw new ConfigError(`"${reference}" lacks its model.`, { field: 'fallback' });
  }
}

/** Takes its models, its rules and the fallbacks to it along. */
export function removeBackend(records: Records, id: string): void {
  const isOther = (reference: string) => backendOf(reference) !== id;
  const prune = <T extends { fallback: string[] }>(owners: Map<string, T>) => {
    for (const [name, owner] of owners) {
      if (isOther(name)) owners.set(name, { ...owner, fallback: owner.fallback.filter(isOther) });
      else owners.delete(name);
    }
  };
  prune(records.backend);
  prune(records.model);
  records.launch.delete(id);
  if (records.rules.has(ONLY))
    records.rules.set(ONLY, { rules: rulesOf(records).filter((rule) => isOther(rule.backend)) });
}
