// Fields as people and small models write them.

/** A list, or one line with commas. */
export function listOf(value: unknown): unknown {
  return typeof value === 'string' ? value.split(',').flatMap((item) => item.trim() || []) : value;
}

/** `Program state` is `program_state`. */
export const keywordOf = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase().replace(/[ -]/g, '_') || undefined : value;
