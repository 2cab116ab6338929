import type { BackendView, ConfigView, ModelView } from '../../proxy-core/contract/config-api';
import { listPriceOf, type Price, type PriceList, type Rates } from '../../proxy-core/contract/price';
import { kindIn } from '../api/config';
import { useApi } from '../api/queries';

export const NO_RATES: Rates = { input: null, cached_input: null, cache_write: null, output: null };
export const NO_PRICE: Price = { ...NO_RATES, currency: 'USD', offpeak: null };
export const FREE: Price = { ...NO_PRICE, input: 0, output: 0 };

/** The models that would cost money without it being counted. A local engine has none. */
export function unpricedModels(config: ConfigView, { kind, model_rows }: BackendView): ModelView[] {
  return kindIn(config, kind).cloud ? model_rows.filter((model) => model.enabled && !model.price) : [];
}

export interface ListPrices {
  asOf: string | undefined;
  of(model: string): Price | null;
}

/** The published prices that ship with the app, for one kind. */
export function useListPrices(kind: string): ListPrices {
  const { data } = useApi<PriceList>([], '/v1/config/prices/seed');
  return { asOf: data?.as_of, of: (model) => (data ? listPriceOf(data, kind, model) : null) };
}
