import type { BackendHealth } from '../../proxy-core/contract/fleet';
import { formatDuration } from '../../proxy-core/contract/format';
import { Dot } from '../ui/badge';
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
