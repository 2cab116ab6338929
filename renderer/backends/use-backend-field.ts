import type { BackendFields } from '../../proxy-core/contract/config';
import type { BackendView } from '../../proxy-core/contract/config-api';
import { api } from '../api/client';
import { backendPath, latestVersion } from '../api/config';
import { useAction } from '../api/queries';

/** A field that is saved as soon as it is set. The new value shows while it is on its way. */
export function useBackendField<Name extends keyof BackendFields>(backend: BackendView, name: Name) {
  const save = useAction('config', (value: BackendView[Name]) =>
    api.patch(backendPath(backend.id), { [name]: value, base_version: latestVersion(backend) }),
  );
  return [save.isPending ? save.variables : backend[name], (value: BackendView[Name]) => save.mutate(value)] as const;
}
