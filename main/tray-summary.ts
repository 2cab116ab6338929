import type { ConfigView } from '../proxy-core/contract/config-api';
import { formatCount, formatTokens, formatUsd, UNKNOWN } from '../proxy-core/contract/format';
import type { CoreStatus } from '../proxy-core/contract/live';
import type { UsageTotals } from '../proxy-core/contract/usage';

export interface TrayState {
  status: CoreStatus;
  config: ConfigView;
  today: UsageTotals;
}

/** What the icon shows. */
export type Mood = 'idle' | 'busy' | 'paused' | 'alert';

export function moodOf({ status, config }: TrayState): Mood {
  if (status.listen_error || status.dropped_rows > 0 || status.damaged_databases > 0) return 'alert';
  if (status.running > 0) return 'busy';
  const ticked = config.backends.filter((backend) => backend.enabled);
  if (ticked.length === 0) return 'paused';
  return ticked.some(({ health }) => health.state === 'down' || health.state === 'locked') ? 'alert' : 'idle';
}

export function addressLine({ listen_error, base_url }: CoreStatus): string {
  return listen_error ? `Not listening: ${listen_error}` : base_url;
}

/** Totals leave out what has no price or no counts, and the line says so. */
export function todayLine({ total_tokens, cost_micros, unpriced, unmeasured }: UsageTotals): string {
  const figures = [
    total_tokens !== null && `${formatTokens(total_tokens)} tokens`,
    cost_micros !== null && formatUsd(cost_micros),
    unpriced > 0 && `${formatCount(unpriced)} unpriced`,
    unmeasured > 0 && `${formatCount(unmeasured)} unmeasured`,
  ];
  return `Today: ${figures.filter(Boolean).join(' · ') || UNKNOWN}`;
}
