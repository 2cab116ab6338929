import { ConnectError } from './connect-error';

export type Table = Record<string, unknown>;
/** A key of a table, or the fields that pick one entry of a list. */
type Step = string | Record<string, string>;
export type Path = readonly Step[];

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const sameValue = (a: unknown, b: unknown): boolean => canonical(a) === canonical(b);

/** Blind to the order of keys, since agents write their own files back in another. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, part) => {
    if (typeof part === 'bigint') return String(part);
    return isTable(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  });
}

export function describePath(path: Path): string {
  return path
    .map((step) => (typeof step === 'string' ? `.${step}` : `[${Object.values(step)}]`))
    .join('')
    .slice(1);
}

export function valueAt(document: unknown, path: Path): unknown {
  return path.reduce(child, document);
}

function child(parent: unknown, step: Step): unknown {
  if (typeof step !== 'string') return Array.isArray(parent) ? parent.find(pickedBy(step)) : undefined;
  return isTable(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

const pickedBy = (fields: Record<string, string>) => (entry: unknown) =>
  Object.entries(fields).every(([name, value]) => child(entry, name) === value);

/** A copy with `value` at `path`, making what is missing on the way. An undefined value removes. */
export function withValue(document: unknown, path: Path, value: unknown, depth = 0): unknown {
  const step = path[depth];
  if (step === undefined) return value;
  const misfit = (expected: string) => new ConnectError(`${describePath(path.slice(0, depth))} is not ${expected}`);

  if (typeof step === 'string') {
    if (document !== undefined && !isTable(document)) throw misfit('a table of settings');
    const changed = withValue(child(document, step), path, value, depth + 1);
    const { [step]: _, ...others } = document ?? {};
    return changed === undefined ? others : { ...document, [step]: changed };
  }

  const list = document ?? [];
  if (!Array.isArray(list)) throw misfit('a list');
  const entry = child(list, step);
  const changed = withValue(entry ?? step, path, value, depth + 1);
  if (changed === undefined) return list.filter((other) => other !== entry);
  return entry === undefined ? [...list, changed] : list.map((other) => (other === entry ? changed : other));
}
