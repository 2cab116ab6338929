import { listPriceOf, type Price, type PriceList } from '../../proxy-core/contract/price';
import { useApi } from '../api/queries';

export interface ListPrices {
  asOf: string | undefined;
  of(model: string): Price | null;
}

/** The published prices that ship with the app, for one kind. */
export function useListPrices(kind: string): ListPrices {
  const { data } = useApi<PriceList>([], '/v1/config/prices/seed');
  return { asOf: data?.as_of, of: (model) => (data ? listPriceOf(data, kind, model) : null) };
}
