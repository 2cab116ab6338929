import type { Target } from '../backends/target';
import { ratesOf } from '../contract/cost';
import type { Endpoint } from '../contract/kind';
import type { Rates } from '../contract/price';

export interface Tariff {
  rates: Rates | null;
  offpeak: boolean;
  /** A local model without a price is free; a cloud model without one is not. */
  free: boolean;
}

/** The price of a request that arrived at `arrivedMs`. */
export function tariffOf({ kind, settings }: Target, endpoint: Endpoint, arrivedMs: number, promptTokens = 0): Tariff {
  if (endpoint === 'count_tokens') return { rates: null, offpeak: false, free: true };
  const price = settings?.price;
  const offpeak = Boolean(price?.offpeak && kind.isOffPeak?.(new Date(arrivedMs)));
  // An embedding has no output, so it needs no price for it.
  const rates = ratesOf(price && endpoint === 'embeddings' ? { ...price, output: 0 } : price, offpeak, promptTokens);
  const free = rates ? !(rates.input || rates.output || rates.cached_input || rates.cache_write) : !kind.cloud;
  return { rates, offpeak, free };
}
