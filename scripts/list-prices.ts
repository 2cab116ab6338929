// Writes resources/prices.json from the data inside @pydantic/genai-prices. After updating that package, run:
//   npx tsx scripts/list-prices.ts <the package's release date, YYYY-MM-DD>
import { writeFileSync } from 'node:fs';
import { calcPrice, findProvider, type MatchLogic, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import { z } from 'zod';
import type { Extra, Price, PriceList, Rates } from '../proxy-core/contract/price';

const FILE = 'resources/prices.json';
const KINDS = ['openai', 'anthropic', 'deepseek', 'openrouter'];
/** In UTC. An off-peak price is taken only from a model that follows the hours which the relay applies. */
const PEAK_HOUR = '02';
const OFFPEAK_HOURS = ['05', '12', '20'];
const NOTE =
  'List prices in USD per million tokens, from @pydantic/genai-prices (MIT), on the standard service tier. ' +
  "Check the provider's page before you bill anyone.";

const EXTRAS: Record<Extra, string> = {
  audio_input: 'input_audio_mtok',
  audio_output: 'output_audio_mtok',
  image_output: 'output_image_mtok',
  web_search: 'web_searches_kcount',
  file_search: 'storage_searches_kcount',
};

const asOf = z.iso.date('Give the date of the prices as YYYY-MM-DD').parse(process.argv[2]);

function pricesAt(kind: string, model: ModelInfo, hour: string): ModelPrice {
  const provider = { id: kind, name: kind, api_pattern: '', models: [{ ...model, match: { equals: model.id } }] };
  const timestamp = new Date(`${asOf}T${hour}:00:00Z`);
  return calcPrice({}, model.id, { provider, timestamp })?.model_price ?? {};
}

function ratesAt(kind: string, model: ModelInfo, hour: string, longPrompt = false): Rates {
  const prices = pricesAt(kind, model, hour);
  const rate = (price: ModelPrice['input_mtok']) =>
    typeof price === 'object' ? (longPrompt && price.tiers[0]?.price) || price.base : (price ?? null);
  const free = model.id.endsWith(':free') ? 0 : null;
  return {
    input: rate(prices.input_mtok) ?? free,
    cached_input: rate(prices.cache_read_mtok),
    cache_write: rate(prices.cache_write_mtok),
    output: rate(prices.output_mtok) ?? (model.id.includes('embedding') ? 0 : free),
  };
}

function extrasOf(prices: ModelPrice): Price['extras'] {
  const rates = Object.entries(EXTRAS).flatMap(([extra, name]) =>
    typeof prices[name] === 'number' ? [[extra, prices[name]]] : [],
  );
  return rates.length > 0 ? Object.fromEntries(rates) : undefined;
}

function priceOf(kind: string, model: ModelInfo): Price | null {
  const peak = ratesAt(kind, model, PEAK_HOUR);
  if (peak.input === null || peak.output === null) return null;
  const quiet = OFFPEAK_HOURS.map((hour) => ratesAt(kind, model, hour));
  const offpeak = kind === 'deepseek' && quiet.every(({ input }) => input !== peak.input) ? quiet[0] : null;
  const prices = pricesAt(kind, model, PEAK_HOUR);
  const { input_mtok } = prices;
  const above_tokens = typeof input_mtok === 'object' && input_mtok.tiers[0]?.start;
  const long_prompt = above_tokens ? { above_tokens, ...ratesAt(kind, model, PEAK_HOUR, true) } : undefined;
  return { ...peak, currency: 'USD', offpeak: offpeak ?? null, long_prompt, extras: extrasOf(prices) };
}

function namesIn(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(namesIn);
  if ('starts_with' in match) return [match.starts_with];
  return 'equals' in match ? [match.equals] : [];
}

function pricesOf(kind: string): Record<string, Price> {
  const entries = (findProvider({ providerId: kind })?.models ?? []).flatMap((model) => {
    const price = priceOf(kind, model);
    return price ? [model.id, ...namesIn(model.match)].map((name) => [name, price] as const) : [];
  });
  return Object.fromEntries(entries);
}

const list: PriceList = {
  as_of: asOf,
  note: NOTE,
  providers: Object.fromEntries(KINDS.map((kind) => [kind, pricesOf(kind)])),
};
writeFileSync(FILE, `${JSON.stringify(list, null, 2)}\n`);
