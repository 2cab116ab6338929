import { type InfiniteData, keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { LedgerRow, Page } from '../../proxy-core/contract/ledger';
import { api, withQuery } from '../api/client';
import { queryClient } from '../api/queries';

type Pages = InfiniteData<Page<LedgerRow>>;

const rowsOf = ({ pages }: Pages) => pages.flatMap((page) => page.data);
const keyOf = (path: string) => ['usage', 'history', path];

/**
 * Pages of ended requests. While `paused`, older pages still load but nothing is read again, so rows hold still under
 * the reader. Going live lets go of all pages but the first, which is then all that a new request costs.
 */
export function useHistory(path: string, paused: boolean) {
  useEffect(() => {
    if (paused) return;
    queryClient.setQueryData<Pages>(keyOf(path), (data) =>
      data && data.pages.length > 1 ? { pages: data.pages.slice(0, 1), pageParams: [''] } : undefined,
    );
  }, [path, paused]);

  const query = useInfiniteQuery({
    queryKey: keyOf(path),
    queryFn: ({ signal, pageParam }) => api.get<Page<LedgerRow>>(withQuery(path, { cursor: pageParam }), signal),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    select: rowsOf,
    placeholderData: keepPreviousData,
    enabled: !paused,
    staleTime: 0,
  });
  const canLoadMore = paused && query.hasNextPage && !query.isFetching && !query.isError;
  return { ...query, loadMore: canLoadMore ? query.fetchNextPage : undefined };
}
