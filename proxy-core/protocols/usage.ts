import type { TokenCounts } from '../contract/ledger';
import { asCount, asObject, type JsonObject } from './json';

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

/** Reads the `usage` of chat, completions, embeddings and Responses, which differ only in their names. */
export function readOpenAiUsage(usage: JsonObject): TokenCounts {
  const input = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const output = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  const prompt = asCount(usage.prompt_tokens ?? usage.input_tokens);
  const completion = asCount(usage.completion_tokens ?? usage.output_tokens);
  const total = asCount(usage.total_tokens);
  // xAI and Gemini leave reasoning out of the completion count; it shows only as a surplus in the total.
  const surplus = prompt !== null && completion !== null && total !== null ? total - prompt - completion : 0;
  const extra = surplus > 0 ? surplus : null;
  return {
    prompt_tokens: prompt,
    cached_tokens: asCount(usage.prompt_cache_hit_tokens ?? input.cached_tokens),
    cache_write_tokens: asCount(input.cache_write_tokens ?? input.created_cache_tokens),
    completion_tokens: completion,
    reasoning_tokens: asCount(output.reasoning_tokens ?? usage.reasoning_tokens) ?? extra,
    extra_output_tokens: extra,
  };
}
