import { queryOptions, useQuery } from '@tanstack/react-query';
import type { ComponentType } from 'react';
import { Loading } from '../ui/states';
import { queryClient } from './queries';

let lastId = 0;

/** A component whose code loads when it is first shown. React's `lazy` would hold it back for 300 ms at least. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> & { preload(): void } {
  const code = queryOptions({ queryKey: ['code', ++lastId], queryFn: load, staleTime: 'static', gcTime: Infinity });
  function OnDemand(props: Props) {
    const { data } = useQuery({ ...code, throwOnError: true });
    return data ? <data.default {...props} /> : <Loading rows={3} />;
  }
  return Object.assign(OnDemand, { preload: () => void queryClient.prefetchQuery(code) });
}
