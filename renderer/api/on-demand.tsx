import { useQuery } from '@tanstack/react-query';
import type { ComponentType } from 'react';
import { Loading } from '../ui/states';

let lastId = 0;

/** A component whose code loads when it is first shown. React's `lazy` would hold it back for 300 ms at least. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  const queryKey = ['code', ++lastId];
  return function OnDemand(props) {
    const { data } = useQuery({ queryKey, queryFn: load, staleTime: 'static', gcTime: Infinity, throwOnError: true });
    return data ? <data.default {...props} /> : <Loading rows={3} />;
  };
}
