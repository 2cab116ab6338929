import { isDeepStrictEqual } from 'node:util';
import type { Locks } from '../contract/config-api';
import type { Environment } from './environment';
import { ConfigError, lockedBy } from './errors';
import { environmentRules } from './overlay';
import { originOf } from './pasted';
import { type Records, rulesOf } from './records';
import { backendVariable } from './variables';

/** The lock on `id` says that the backend cannot be deleted. */
export function backendLocks({ backends }: Environment, id: string): Locks {
  const fields = backends.get(id);
  if (!fields) return {};
  const locks = Object.keys(fields).map((field) => [field, backendVariable(id, field)]);
  return { id: 'TANDEM_BACKENDS', ...Object.fromEntries(locks) };
}

export function modelLocks({ prices, poolMembers }: Environment, model: string): Locks {
  const price = prices.find((entry) => entry.model === model)?.variable;
  const pool = poolMembers.find((entry) => entry.model === model)?.variable;
  return { ...(price && { price }), ...(pool && { pool }) };
}

/** Runs after every edit, so that no route to a locked value, such as deleting what it names, is missed. */
export function assertLocksKept(before: Records, after: Records, environment: Environment): void {
  for (const [id, { key }] of environment.backends) {
    const [old, next] = [before.backend.get(id), after.backend.get(id)];
    assertFieldsKept(old, next, backendLocks(environment, id));
    if (key && old && next && originOf(old.url) !== originOf(next.url)) throw keyStaysHome(id, old.url);
  }
  for (const { model } of [...environment.prices, ...environment.poolMembers]) {
    assertFieldsKept(before.model.get(model), after.model.get(model), modelLocks(environment, model));
  }
  for (const [index, { variable, ...rule }] of environmentRules(environment).entries()) {
    if (!isDeepStrictEqual(rulesOf(after)[index], rule)) throw lockedBy(variable, 'rules');
  }
}

type Fields = Readonly<Record<string, unknown>> | undefined;

export function assertFieldsKept(old: Fields, next: Fields, locks: Locks): void {
  for (const [field, variable] of Object.entries(locks)) {
    if (!isDeepStrictEqual(old?.[field], next?.[field])) throw lockedBy(variable, field);
  }
}

function keyStaysHome(id: string, url: string): ConfigError {
  const variable = backendVariable(id, 'key');
  const message = `The key in ${variable} goes only to ${originOf(url)}. Set ${backendVariable(id, 'url')} to move it.`;
  return new ConfigError(message, { field: 'url', variable });
}
