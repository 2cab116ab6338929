import type { BackendView } from '../../proxy-core/contract/config-api';
import type { ProbeResult } from '../../proxy-core/contract/fleet';
import { nameOf, plural } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { backendPath } from '../api/config';
import { useAction } from '../api/queries';
import { toast } from '../ui/toast';

/** Asks a saved backend for its models now, and says what came of it. */
export function useCheck(backend: BackendView) {
  return useAction('config', async () => {
    const { error, models } = await api.post<ProbeResult>(`${backendPath(backend.id)}/test`);
    if (error) toast.error(error);
    else toast.success(`${nameOf(backend)} lists ${plural(models.length, 'model')}`);
  });
}
