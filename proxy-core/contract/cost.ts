import type { TokenCounts } from './ledger';
import type { Price, Rates } from './price';

export interface CostLine {
  part: keyof Rates;
  tokens: number;
  usd_per_million: number;
}

/** Null for a price that cannot be applied. Off-peak numbers override only where they are given. */
export function ratesOf(price: Price | null | undefined, offpeak: boolean): Rates | null {
  if (!price) return null;
  const reduced = offpeak ? price.offpeak : null;
  const rates = {
    input: reduced?.input ?? price.input,
    cached_input: reduced?.cached_input ?? price.cached_input,
    cache_write: reduced?.cache_write ?? price.cache_write,
    output: reduced?.output ?? price.output,
  };
  return rates.input === null || rates.output === null ? null : rates;
}

/** The terms that make up a cost, or null when a count or a price is unknown. */
export function costLines(counts: TokenCounts, rates: Rates | null): CostLine[] | null {
  const { prompt_tokens: prompt, completion_tokens: completion } = counts;
  if (!rates || rates.input === null || rates.output === null || prompt === null || completion === null) return null;
  const cached = Math.min(counts.cached_tokens ?? 0, prompt);
  const written = Math.min(counts.cache_write_tokens ?? 0, prompt - cached);
  return [
    { part: 'input', tokens: prompt - cached - written, usd_per_million: rates.input },
    { part: 'cached_input', tokens: cached, usd_per_million: rates.cached_input ?? rates.input },
    { part: 'cache_write', tokens: written, usd_per_million: rates.cache_write ?? rates.input },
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
