/** Deep equality of form values, under which a mistyped number (NaN) equals only itself. */
export function same(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b);
  const [left, right] = [new Map(Object.entries(a)), Object.entries(b)];
  return left.size === right.length && right.every(([name, value]) => same(left.get(name), value));
}

/** Sorts a form's fields by who has changed them since `base`: the person typing, another editor, or both. */
export function compareEdits<Values extends object>(base: Values, typed: Values, saved: Values) {
  const names = Object.keys(base) as (keyof Values & string)[];
  const edited = names.filter((name) => !same(typed[name], base[name]) && !same(typed[name], saved[name]));
  const movedOn = names.filter((name) => !same(saved[name], base[name]));
  return {
    edited,
    /** Changed by both, in different ways. */
    clashing: movedOn.filter((name) => edited.includes(name)),
    /** Changed elsewhere, and safe to take over. */
    incoming: movedOn.filter((name) => !edited.includes(name)),
  };
}

export function pick<Values extends object, Name extends keyof Values>(values: Values, names: readonly Name[]) {
  return Object.fromEntries(names.map((name) => [name, values[name]])) as Pick<Values, Name>;
}
