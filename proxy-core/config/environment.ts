import { closest } from 'fastest-levenshtein';
import type { z } from 'zod';
import type { Price } from '../contract/price';
import { StartError } from '../contract/start';
import {
  BACKEND_FIELD_VARIABLES,
  backendVariable,
  GLOBAL_VARIABLES,
  globalVariable,
  NUMBERED_VARIABLES,
} from './variables';

/** What the `TANDEM_*` variables say, each checked on its own. Whether they fit the stored config is not yet known. */
export interface Environment {
  globals: z.infer<typeof GLOBAL_VARIABLES>;
  backends: Map<string, z.infer<typeof BACKEND_FIELD_VARIABLES>>;
  routes: { variable: string; pattern: string; backend: string }[];
  /** `model` is `backend/model`. */
  prices: { variable: string; model: string; price: Price }[];
  poolMembers: { variable: string; model: string; pool: string }[];
}

const BACKEND_SUFFIXES = Object.keys(BACKEND_FIELD_VARIABLES.shape);
/** Elsewhere an empty value counts as not set. */
const EMPTY_IS_A_VALUE = /^TANDEM_BACKEND_.+_(LABEL|MODELS|FALLBACK|MAX_INFLIGHT|HARNESS_PROFILE)$/;

/** Throws one StartError that lists every unknown variable and bad value. */
export function readEnvironment(variables: NodeJS.ProcessEnv): Environment {
  const reader = new VariableReader(variables);
  const globals = reader.takeAll(GLOBAL_VARIABLES, globalVariable);
  const ids = [...new Set(globals.backends)];
  const backends = readBackends(reader, ids);
  const routes = reader.numbered('ROUTE').flatMap((variable) => {
    const route = reader.take(variable, NUMBERED_VARIABLES.route);
    return route ? [{ variable, ...route }] : [];
  });
  const prices = readPrices(reader);
  const poolMembers = readPoolMembers(reader);

  // A bad list of ids makes every backend's variable unknown, which would bury the cause.
  const listFailed = reader.problems.some((problem) => problem.startsWith('TANDEM_BACKENDS:'));
  if (!listFailed) for (const name of reader.unread.keys()) reader.refuse(name, whyUnknown(name, ids));
  if (reader.problems.length > 0) throw new StartError(reader.problems.join('\n'));
  return { globals, backends, routes, prices, poolMembers };
}

function readBackends(reader: VariableReader, ids: string[]): Environment['backends'] {
  const backends: Environment['backends'] = new Map(ids.map((id) => [id, {}]));
  // Longest first: with the ids `a` and `a-host`, A_HOST_URL is the URL of the second.
  for (const id of [...ids].sort((a, b) => b.length - a.length)) {
    const twin = ids.find((other) => other < id && backendVariable(other, '') === backendVariable(id, ''));
    if (twin) reader.refuse('TANDEM_BACKENDS', `"${twin}" and "${id}" would share their variables. Rename one`);
    const nameOf = (field: string) => backendVariable(id, field);
    backends.set(id, reader.takeAll(BACKEND_FIELD_VARIABLES, nameOf));
  }
  return backends;
}

function readPrices(reader: VariableReader): Environment['prices'] {
  const prices: Environment['prices'] = [];
  for (const variable of reader.numbered('PRICE')) {
    const row = reader.take(variable, NUMBERED_VARIABLES.price);
    const offpeak = reader.take(`${variable}_OFFPEAK`, NUMBERED_VARIABLES.offpeak) ?? null;
    const twin = prices.find(({ model }) => model === row?.model);
    if (twin) reader.refuse(variable, `${twin.variable} prices the same model`);
    else if (row) prices.push({ variable, model: row.model, price: { ...row.price, currency: 'USD', offpeak } });
  }
  return prices;
}

function readPoolMembers(reader: VariableReader): Environment['poolMembers'] {
  const members: Environment['poolMembers'] = [];
  for (const variable of reader.numbered('POOL')) {
    const pool = reader.take(variable, NUMBERED_VARIABLES.pool);
    if (!pool) continue;
    for (const model of pool.members) {
      const twin = members.find((member) => member.model === model);
      if (twin) reader.refuse(variable, `${model} is in a pool already, through ${twin.variable}`);
      else members.push({ variable, model, pool: pool.id });
    }
  }
  return members;
}

function whyUnknown(name: string, ids: string[]): string {
  if (/^TANDEM_PRICE_\d+_OFFPEAK$/.test(name)) return `It needs ${name.replace('_OFFPEAK', '')}`;
  const id = new RegExp(`^TANDEM_BACKEND_(.+?)_(${BACKEND_SUFFIXES.join('|')})$`, 'i').exec(name)?.[1]?.toLowerCase();
  const hint = `Did you mean ${nearestName(name, ids)}?`;
  if (!id || ids.some((known) => name.startsWith(backendVariable(known, '')))) return `Unknown variable. ${hint}`;
  return `The backend "${id}" is not in TANDEM_BACKENDS. ${ids.length > 0 ? hint : 'Add it there'}`;
}

function nearestName(name: string, backendIds: string[]): string {
  const n = /\d+/.exec(name)?.[0] ?? 1;
  return closest(name, [
    ...[...Object.keys(GLOBAL_VARIABLES.shape), `route_${n}`, `pool_${n}`, `price_${n}`, `price_${n}_offpeak`].map(
      globalVariable,
    ),
    ...backendIds.flatMap((id) => BACKEND_SUFFIXES.map((suffix) => backendVariable(id, suffix))),
  ]);
}

/** Hands each variable out once, so that whatever is left at the end is unknown. */
class VariableReader {
  readonly unread = new Map<string, string>();
  readonly problems: string[] = [];

  constructor(variables: NodeJS.ProcessEnv) {
    for (const [name, value = ''] of Object.entries(variables)) {
      if (name.startsWith('TANDEM_')) this.unread.set(name, value.trim());
    }
  }

  take<T>(name: string, schema: z.ZodType<T>): T | undefined {
    const value = this.unread.get(name);
    this.unread.delete(name);
    if (value === undefined || (value === '' && !EMPTY_IS_A_VALUE.test(name))) return undefined;
    const { data, error } = schema.safeParse(value);
    for (const issue of error?.issues ?? []) this.refuse(name, issue.message);
    return data;
  }

  takeAll<Group extends z.ZodObject<Record<string, z.ZodOptional<z.ZodType>>>>(
    group: Group,
    nameOf: (key: string) => string,
  ): z.infer<Group> {
    const entries = Object.entries(group.shape).map(([key, schema]) => [key, this.take(nameOf(key), schema.unwrap())]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** The names `TANDEM_<stem>_<n>`, in the order of n. */
  numbered(stem: string): string[] {
    const names = [...this.unread.keys()].filter((name) => new RegExp(`^TANDEM_${stem}_\\d+$`).test(name));
    return names.sort((a, b) => Number(a.split('_')[2]) - Number(b.split('_')[2]));
  }

  refuse(name: string, reason: string): void {
    this.problems.push(`${name}: ${reason}${reason.endsWith('?') ? '' : '.'}`);
  }
}
