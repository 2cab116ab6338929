import type { Extras, TokenCounts } from './ledger';
import { type AppliedRates, CALL_EXTRAS, type Extra, type Price, type Rates, TOKEN_EXTRAS } from './price';

export interface CostLine {
  part: keyof Rates | 'cache_write_1h' | Extra;
  /** Or searches. */
  tokens: number;
  usd_per_million: number;
}

/** Anthropic's rule for every model. */
const HOUR_WRITE_PER_INPUT = 2;

/** Null for a price that cannot be applied. Long-prompt and off-peak numbers override only where they are given. */
export function ratesOf(price: Price | null | undefined, offpeak: boolean, promptTokens = 0): AppliedRates | null {
  if (!price) return null;
  const long = price.long_prompt && promptTokens > price.long_prompt.above_tokens ? price.long_prompt : null;
  const special = long ?? (offpeak ? price.offpeak : null);
  const rates = {
    input: special?.input ?? price.input,
    cached_input: special?.cached_input ?? price.cached_input,
    cache_write: special?.cache_write ?? price.cache_write,
    output: special?.output ?? price.output,
    extras: price.extras,
    tiers: price.tiers,
  };
  return rates.input === null || rates.output === null ? null : rates;
}

/** The terms that make up a cost, or null when a count or a price is unknown. */
export function costLines(counts: TokenCounts, rates: AppliedRates | null): CostLine[] | null {
  const { prompt_tokens: prompt, completion_tokens: completion } = counts;
  if (!rates || rates.input === null || rates.output === null || prompt === null || completion === null) return null;
  const cached = Math.min(counts.cached_tokens ?? 0, prompt);
  const written = Math.min(counts.cache_write_tokens ?? 0, prompt - cached);
  const forAnHour = Math.min(counts.cache_write_1h_tokens ?? 0, written);
  const lines: CostLine[] = [
    { part: 'input', tokens: prompt - cached - written, usd_per_million: rates.input },
    { part: 'cached_input', tokens: cached, usd_per_million: rates.cached_input ?? rates.input },
    { part: 'cache_write', tokens: written - forAnHour, usd_per_million: rates.cache_write ?? rates.input },
    { part: 'cache_write_1h', tokens: forAnHour, usd_per_million: rates.input * HOUR_WRITE_PER_INPUT },
    { part: 'output', tokens: completion + (counts.extra_output_tokens ?? 0), usd_per_million: rates.output },
  ];
  if (!counts.extras) return lines;
  return missingRate(counts, rates) ? null : withExtras(lines, counts.extras, rates);
}

/** Names what an answer used that its price does not cover. At the text's rates, its cost would be a wrong figure. */
export function missingRate(
  { extras, cached_tokens, cache_write_tokens }: TokenCounts,
  rates: AppliedRates,
): string | undefined {
  if (!extras) return undefined;
  if (tierFactor(extras, rates) === undefined) return `the ${extras.tier} tier`;
  // No answer says how much of what was cached is audio.
  if (extras.audio_input && (cached_tokens || cache_write_tokens)) return 'cached audio';
  const unpriced = [...TOKEN_EXTRAS, ...CALL_EXTRAS].find((part) => extras[part] && rates.extras?.[part] === undefined);
  return (unpriced ?? extras.unmetered_tool)?.replaceAll('_', ' ');
}

function tierFactor({ tier }: Extras, { tiers = {} }: AppliedRates): number | undefined {
  if (tier === undefined) return 1;
  return Object.hasOwn(tiers, tier) ? tiers[tier] : undefined;
}

function withExtras(textLines: CostLine[], extras: Extras, rates: AppliedRates): CostLine[] {
  const lineOf = (part: Extra, times: number): CostLine => ({
    part,
    tokens: extras[part] ?? 0,
    usd_per_million: (rates.extras?.[part] ?? 0) * times,
  });
  const notText: Partial<Record<CostLine['part'], number>> = {
    input: extras.audio_input,
    output: (extras.audio_output ?? 0) + (extras.image_output ?? 0),
  };
  const factor = tierFactor(extras, rates) ?? 1;
  return [
    ...textLines.map(({ part, tokens, usd_per_million }) => ({
      part,
      tokens: Math.max(0, tokens - (notText[part] ?? 0)),
      usd_per_million: usd_per_million * factor,
    })),
    ...TOKEN_EXTRAS.map((part) => lineOf(part, factor)),
    ...CALL_EXTRAS.map((part) => lineOf(part, 1000)),
  ];
}

export function costMicros(counts: TokenCounts, rates: AppliedRates | null): number | null {
  const lines = costLines(counts, rates);
  if (!lines) return null;
  // Summed as whole millionths of a micro, so that a half is not lost to binary fractions: 5 × 0.3 rounds to 2.
  const millionths = lines.reduce((sum, line) => sum + line.tokens * Math.round(line.usd_per_million * 1e6), 0);
  return Math.round(millionths / 1e6);
}
