import { useSearchParams } from 'wouter';
import {
  DIMENSIONS,
  type Dimension,
  RANGES,
  type Range,
  type UsageFacets,
  type UsageFilter,
} from '../../proxy-core/contract/usage';
import { withQuery } from '../api/client';
import { useApi } from '../api/queries';

export const DIMENSION_LABELS: Record<Dimension, string> = {
  backend: 'Backend',
  model: 'Model',
  user: 'User',
  client: 'Client',
};

/** The conductor's own requests are filed under the client `harness`. */
export const clientName = (kind: string): string => (kind === 'harness' ? 'conductor' : kind);
export const valueLabel = (dimension: Dimension, value: string): string =>
  dimension === 'client' ? clientName(value) : value;

const NAMES = [...DIMENSIONS, 'outcome', 'from', 'to'] as const;
const ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;
/** A range moves on with the clock, even when no request comes. */
const CLOCK_REFRESH_MS = 60_000;

type FilterValues = Partial<Record<keyof UsageFilter, string>> & { range: Range };

export interface Filter {
  values: FilterValues;
  /** An empty value takes that part of the filter away. */
  change(changes: Partial<Record<keyof UsageFilter, string>>): void;
  /** The path of a usage route, with this filter and the viewer's time zone. */
  apiPath(route: string): string;
  /** The path of a screen that opens with this filter. */
  screenPath(path: string, changes?: UsageFilter): string;
}

/** The filter lives in the address, so that it can be linked to and Back undoes a change. */
export function useFilter(defaultRange: Range): Filter {
  const [params, setParams] = useSearchParams();
  const values: FilterValues = { range: RANGES.find((range) => range === params.get('range')) ?? defaultRange };
  for (const name of NAMES) values[name] = params.get(name) || undefined;
  return {
    values,
    change: (changes) =>
      setParams(Object.entries({ ...values, ...changes }).flatMap(([name, value]) => (value ? [[name, value]] : []))),
    apiPath: (route) => withQuery(`/v1/usage/${route}`, { ...values, tz: ZONE }),
    screenPath: (path, changes) => withQuery(path, { ...values, ...changes }),
  };
}

export function useUsage<Answer>(filter: Filter, route: string) {
  return useApi<Answer>('usage', filter.apiPath(route), { refetchInterval: CLOCK_REFRESH_MS });
}

export function useFacets(): UsageFacets | undefined {
  return useApi<UsageFacets>('usage', '/v1/usage/facets').data;
}
