import type { BackendView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import { Switch } from '../ui/switch';
import { useBackendField } from './use-backend-field';

export function EnabledSwitch({ backend }: { backend: BackendView }) {
  const [enabled, setEnabled] = useBackendField(backend, 'enabled');
  return (
    <Switch
      aria-label={`Use ${nameOf(backend)}`}
      checked={enabled}
      onCheckedChange={setEnabled}
      lock={backend.locks.enabled}
    />
  );
}
