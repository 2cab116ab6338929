import type { Extras } from '../contract/ledger';
import { asArray, asCount, asObject, asString, type JsonObject } from './json';

/** The names that services give the tier of their list prices. */
const STANDARD_TIER = /^(|default|auto|standard|on_demand|global|not_available)$/;
const MAX_TIER_LENGTH = 64;
/** OpenAI charges for these by the container and by the picture. */
const UNMETERED_CALL = /^(code_interpreter|image_generation)_call$/;

/** `answer` is the frame or the response that holds `usage`. */
export function readOpenAiExtras(usage: JsonObject, answer: JsonObject): Extras | undefined {
  const input = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const output = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  const items = asArray(answer.output).map(asObject);
  // Opening a page that a search has found is a call too, but a free one.
  const searches = items.filter(
    ({ type, action }) => type === 'web_search_call' && (asObject(action).type ?? 'search') === 'search',
  );
  const statedSearches =
    asObject(asObject(answer.tool_usage).web_search).num_requests ??
    asObject(usage.server_tool_use).web_search_requests;
  return used({
    tier: tierOf(answer.service_tier),
    audio_input: asCount(input.audio_tokens),
    audio_output: asCount(output.audio_tokens),
    image_output: asCount(output.image_tokens),
    web_search: asCount(statedSearches) ?? searches.length,
    file_search: items.filter(({ type }) => type === 'file_search_call').length,
    unmetered_tool: items.map(({ type }) => UNMETERED_CALL.exec(asString(type))?.[1]).find(Boolean),
  });
}

/** A faster mode and a fixed region have prices of their own, so they count as tiers: `fast`, `us`, `fast+us`. */
export function readAnthropicExtras(usage: JsonObject): Extras | undefined {
  return used({
    tier: tierOf(usage.service_tier, usage.speed, usage.inference_geo),
    web_search: asCount(asObject(usage.server_tool_use).web_search_requests),
  });
}

function tierOf(...stated: unknown[]): string {
  const names = stated.map(asString).filter((name) => !STANDARD_TIER.test(name));
  return names.join('+').slice(0, MAX_TIER_LENGTH);
}

function used(extras: { [Name in keyof Extras]: Extras[Name] | null }): Extras | undefined {
  const entries = Object.entries(extras).filter(([, value]) => value);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
