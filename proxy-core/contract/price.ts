import { z } from 'zod';

const usdPerMillion = z.number().min(0).max(100_000).nullable().default(null);

const ratesSchema = z.strictObject({
  input: usdPerMillion,
  cached_input: usdPerMillion,
  cache_write: usdPerMillion,
  output: usdPerMillion,
});

/** What services charge for apart from text. */
export const TOKEN_EXTRAS = ['audio_input', 'audio_output', 'image_output'] as const;
export const CALL_EXTRAS = ['web_search', 'file_search'] as const;
export type Extra = (typeof TOKEN_EXTRAS)[number] | (typeof CALL_EXTRAS)[number];

export const priceSchema = ratesSchema.extend({
  currency: z.literal('USD').default('USD'),
  offpeak: ratesSchema.nullable().default(null),
  /** These rates hold for the whole of a request whose prompt is longer. */
  long_prompt: ratesSchema.extend({ above_tokens: z.int().positive() }).optional(),
  /** USD per million tokens, or per thousand searches. A request that uses one without a rate is unpriced. */
  extras: z.partialRecord(z.enum([...TOKEN_EXTRAS, ...CALL_EXTRAS]), z.number().min(0).max(100_000)).optional(),
  /** By service tier, the factor on every token's rate. A request on a tier without one is unpriced. */
  tiers: z.record(z.string().max(64), z.number().min(0).max(100)).optional(),
});

/** USD per million tokens, which is also micros per token. */
export type Rates = z.infer<typeof ratesSchema>;
export type Price = z.infer<typeof priceSchema>;
/** What is left of a price once the hour and the prompt's length have chosen among its rates. */
export type AppliedRates = Rates & Pick<Price, 'extras' | 'tiers'>;

export interface PriceList {
  as_of: string;
  note: string;
  providers: Record<string, Record<string, Price>>;
}

/** Also finds a dated snapshot, such as `claude-sonnet-4-5-20250929`, under its model's name. */
export function listPriceOf(list: PriceList, kind: string, model: string): Price | null {
  const prices = list.providers[kind] ?? {};
  const name = [model, model.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '')].find((id) => Object.hasOwn(prices, id));
  return name === undefined ? null : (prices[name] ?? null);
}
