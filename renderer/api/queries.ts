import {
  keepPreviousData,
  QueryClient,
  queryOptions,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import type { Page } from '../../proxy-core/contract/ledger';
import type { CoreStatus, Topic } from '../../proxy-core/contract/live';
import { toast } from '../ui/toast';
import { api, withQuery } from './client';

// The server is on this machine or nearby, so the browser's idea of being offline says nothing about it.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: 30_000 },
    mutations: { networkMode: 'always' },
  },
});

type Topics = Topic | Topic[];

/** Reads again each query whose key holds one of the topics. */
export async function refresh(topics: Topics): Promise<void> {
  const changed = [topics].flat();
  const filters = {
    predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => changed.some((topic) => queryKey.includes(topic)),
  };
  // What nobody sees is only marked, and is read when the page shows again.
  if (document.hidden) return queryClient.invalidateQueries({ ...filters, refetchType: 'none' });
  const read = () => queryClient.invalidateQueries(filters, { cancelRefetch: false });
  // A read under way may predate the change. Cancelling it instead would starve a slow query during a burst.
  if (queryClient.isFetching(filters)) await read();
  await read();
}

const readOf = <T>(topics: Topics, path: string) =>
  queryOptions({ queryKey: [topics, path].flat(), queryFn: ({ signal }) => api.get<T>(path, signal) });

/** A GET that stays current. When the path changes, the last answer stays on screen until the next has come. */
export function useApi<T>(topics: Topics, path: string, options: { enabled?: boolean; refetchInterval?: number } = {}) {
  return useQuery({ ...readOf<T>(topics, path), placeholderData: keepPreviousData, ...options });
}

/** A cursor-paged GET, whose `data` is the rows of all pages so far. */
export function usePages<Row>(topics: Topics, path: string) {
  const query = useInfiniteQuery({
    queryKey: [topics, 'pages', path].flat(),
    queryFn: ({ signal, pageParam }) => api.get<Page<Row>>(withQuery(path, { cursor: pageParam }), signal),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    select: rowsOf<Row>,
    placeholderData: keepPreviousData,
  });
  const canLoadMore = query.hasNextPage && !query.isFetching && !query.isError;
  return { ...query, loadMore: canLoadMore ? query.fetchNextPage : undefined };
}

function rowsOf<Row>({ pages }: { pages: Page<Row>[] }): Row[] {
  return pages.flatMap((page) => page.data);
}

/** A write made outside a form. It stays pending until the screen shows its result; a failure becomes a toast. */
export function useAction<Input = void, Result = unknown>(topics: Topics, run: (input: Input) => Promise<Result>) {
  return useMutation({
    mutationFn: run,
    // Changes to the configuration take turns, so that each is made on the version that the last one left.
    ...(topics === 'config' && { scope: { id: topics } }),
    onError: (error) => toast.error(error.message),
    onSettled: () => refresh(topics),
  });
}

const CONFIG_PATH = '/v1/config';

export const useConfig = () => useApi<ConfigView>('config', CONFIG_PATH);
export const preloadConfig = () => void queryClient.prefetchQuery(readOf('config', CONFIG_PATH));
/** The configuration as last read, for code that runs later than the render that made it. */
export const latestConfig = () => queryClient.getQueryData<ConfigView>(['config', CONFIG_PATH]);
export const useStatus = () => useApi<CoreStatus>(['status', 'running'], '/v1/status');
