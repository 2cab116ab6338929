import type { BackendView } from '../../proxy-core/contract/config-api';
import type { BackendHealth } from '../../proxy-core/contract/fleet';
import { formatDuration } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { backendPath, latestVersion, nameOf } from '../api/config';
import { useAction } from '../api/queries';
import { Dot } from '../ui/badge';
import { Switch } from '../ui/switch';
import type { Tone } from '../ui/tone';

const STATES: Record<BackendHealth['state'], [Tone, string]> = {
  unknown: ['neutral', 'Checking'],
  up: ['good', 'Up'],
  down: ['bad', 'Down'],
  off: ['neutral', 'Off'],
  locked: ['warn', 'Key locked'],
};

export function Health({ health }: { health: BackendHealth }) {
  const [tone, label] = STATES[health.state];
  return (
    <span className="inline-flex items-baseline gap-1.5 whitespace-nowrap font-medium text-ink">
      <Dot tone={tone} />
      {label}
      {health.state === 'up' && (
        <span className="font-normal text-muted tabular-nums">{formatDuration(health.latency_ms)}</span>
      )}
    </span>
  );
}

export function EnabledSwitch({ backend }: { backend: BackendView }) {
  const toggle = useAction('config', (enabled: boolean) =>
    api.patch(backendPath(backend.id), { enabled, base_version: latestVersion(backend) }),
  );
  return (
    <Switch
      aria-label={`Use ${nameOf(backend)}`}
      checked={toggle.isPending ? toggle.variables : backend.enabled}
      onCheckedChange={(enabled) => toggle.isPending || toggle.mutate(enabled)}
      lock={backend.locks.enabled}
    />
  );
}
