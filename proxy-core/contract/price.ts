import { z } from 'zod';

const usdPerMillion = z.number().min(0).max(100_000).nullable().default(null);

const ratesSchema = z.strictObject({
  input: usdPerMillion,
  cached_input: usdPerMillion,
  cache_write: usdPerMillion,
  output: usdPerMillion,
});

export const priceSchema = ratesSchema.extend({
  currency: z.literal('USD').default('USD'),
  offpeak: ratesSchema.nullable().default(null),
  /** These rates hold for the whole of a request whose prompt is longer. */
  long_prompt: ratesSchema.extend({ above_tokens: z.int().positive() }).optional(),
});

/** USD per million tokens, which is also micros per token. */
export type Rates = z.infer<typeof ratesSchema>;
export type Price = z.infer<typeof priceSchema>;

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
