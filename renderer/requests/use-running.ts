import type { RunningRequest } from '../../proxy-core/contract/live';
import { useApi } from '../api/queries';

/** Starts and ends are announced; what a request is doing in between has to be asked for. */
const STATE_REFRESH_MS = 1000;

export function useRunning(paused = false): RunningRequest[] {
  const options = { enabled: !paused, refetchInterval: STATE_REFRESH_MS };
  return useApi<{ data: RunningRequest[] }>('running', '/v1/usage/running', options).data?.data ?? [];
}
