import type { TokenCounts } from './ledger';
import type { Price, Rates } from './price';

export interface CostLine {
  part: keyof Rates | 'cache_write_1h';
  tokens: number;
  usd_per_million: number;
}

/** Anthropic's rule for every model. */
const HOUR_WRITE_PER_INPUT = 2;

/** Null for a price that cannot be applied. Long-prompt and off-peak numbers override only where they are given. */
export function ratesOf(price: Price | null | undefined, offpeak: boolean, promptTokens = 0): Rates | null {
  if (!price) return null;
  const long = price.long_prompt && promptTokens > price.long_prompt.above_tokens ? price.long_prompt : null;
  const special = long ?? (offpeak ? price.offpeak : null);
  const rates = {
    input: special?.input ?? price.input,
    cached_input: special?.cached_input ?? price.cached_input,
    cache_write: special?.cache_write ?? price.cache_write,
    output: special?.output ?? price.output,
  };
  return rates.input === null || rates.output === null ? null : rates;
}

/** The terms that make up a cost, or null when a count or a price is unknown. */
export function costLines(counts: TokenCounts, rates: Rates | null): CostLine[] | null {
  const { prompt_tokens: prompt, completion_tokens: completion } = counts;
  if (!rates || rates.input === null || rates.output === null || prompt === null || completion === null) return null;
  const cached = Math.min(counts.cached_tokens ?? 0, prompt);
  const written = Math.min(counts.cache_write_tokens ?? 0, prompt - cached);
  const forAnHour = Math.min(counts.cache_write_1h_tokens ?? 0, written);
  return [
    { part: 'input', tokens: prompt - cached - written, usd_per_million: rates.input },
    { part: 'cached_input', tokens: cached, usd_per_million: rates.cached_input ?? rates.input },
    { part: 'cache_write', tokens: written - forAnHour, usd_per_million: rates.cache_write ?? rates.input },
    { part: 'cache_write_1h', tokens: forAnHour, usd_per_million: rates.input * HOUR_WRITE_PER_INPUT },
    { part: 'output', tokens: completion + (counts.extra_output_tokens ?? 0), usd_per_million: rates.output },
  ];
}

export function costMicros(counts: TokenCounts, rates: Rates | null): number | null {
  const lines = costLines(counts, rates);
  if (!lines) return null;
  // Summed as whole millionths of a micro, so that a half is not lost to binary fractions: 5 × 0.3 rounds to 2.
  const millionths = lines.reduce((sum, line) => sum + line.tokens * Math.round(line.usd_per_million * 1e6), 0);
  return Math.round(millionths / 1e6);
}
