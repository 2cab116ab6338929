import type { TokenCounts } from './ledger';

export const NO_COUNTS: TokenCounts = Object.freeze({
  prompt_tokens: null,
  cached_tokens: null,
  cache_write_tokens: null,
  completion_tokens: null,
  reasoning_tokens: null,
  extra_output_tokens: null,
});

/** Null only when neither side is known. */
export function addKnown(a: number | null, b: number | null): number | null {
  return a === null ? b : a + (b ?? 0);
}

export function addCounts(a: TokenCounts, b: TokenCounts): TokenCounts {
  return {
    prompt_tokens: addKnown(a.prompt_tokens, b.prompt_tokens),
    cached_tokens: addKnown(a.cached_tokens, b.cached_tokens),
    cache_write_tokens: addKnown(a.cache_write_tokens, b.cache_write_tokens),
    completion_tokens: addKnown(a.completion_tokens, b.completion_tokens),
    reasoning_tokens: addKnown(a.reasoning_tokens, b.reasoning_tokens),
    extra_output_tokens: addKnown(a.extra_output_tokens, b.extra_output_tokens),
  };
}
