import type { TokenCounts } from '../contract/ledger';
import { readOpenAiExtras } from './extras';
import { asCount, asObject, type JsonObject } from './json';

/** Reads the `usage` of chat, completions, embeddings and Responses, which differ only in their names. */
export function readOpenAiUsage(usage: JsonObject, answer: JsonObject): TokenCounts {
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
    extras: readOpenAiExtras(usage, answer),
  };
}
