import { addCounts } from '../../contract/counts';
import type { TokenCounts } from '../../contract/ledger';
import type { Frame } from '../../protocols/events';
import { asObject, isObject, type JsonObject } from '../../protocols/json';

/** One request's usage, or several summed: as decoded, and in the backend's own fields. */
export interface Usage {
  counts: TokenCounts;
  stated: JsonObject;
}

export function usageIn({ payload, events }: Frame): Usage | undefined {
  const event = events.find((candidate) => candidate.type === 'usage');
  if (!event) return;
  const { counts } = event;
  if (isObject(payload?.usage)) return { counts, stated: payload.usage };
  // Some services count outside `usage`.
  const { prompt_tokens, completion_tokens } = counts;
  const total_tokens = prompt_tokens === null || completion_tokens === null ? null : prompt_tokens + completion_tokens;
  return { counts, stated: { prompt_tokens, completion_tokens, total_tokens } };
}

/** A request that reported nothing, as a cut one does, adds nothing. */
export function sumUsage(usages: readonly (Usage | undefined)[]): Usage | undefined {
  return usages.reduce((sum, usage) => {
    if (!sum || !usage) return sum ?? usage;
    return { counts: addCounts(sum.counts, usage.counts), stated: asObject(addFields(sum.stated, usage.stated)) };
  }, undefined);
}

function addFields(a: unknown, b: unknown): unknown {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (!isObject(a) || !isObject(b)) return b ?? a ?? null;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, addFields(a[key], b[key])]));
}
