import { formatCount, formatDuration, formatPercent, formatRate, plural } from '../../proxy-core/contract/format';
import type { Traffic } from '../../proxy-core/contract/parallel';
import { Stat, StatGrid } from '../ui/stat';
import { minuteCost, runningOf } from './words';

const STATES = [
  ['waiting', 'waiting'],
  ['thinking', 'thinking'],
  ['tool_call', 'calling tools'],
  ['writing', 'writing'],
] as const;

export function Totals({ traffic }: { traffic: Traffic }) {
  const { states, uncounted, ttft_p90_ms, costless_minute } = traffic;
  const byState = STATES.filter(([state]) => states[state] > 0).map(([state, word]) => `${states[state]}\u00a0${word}`);
  return (
    <StatGrid className="grid-cols-5 [&_dd:nth-of-type(2)]:h-8.5">
      <Stat
        label="Decode rate"
        value={formatRate(traffic.decode_now)}
        note={uncounted > 0 ? `without ${plural(uncounted, 'lane')} counted in frames` : 'last 2 seconds'}
      />
      <Stat label="Running" value={formatCount(runningOf(traffic))} note={byState.join(', ') || 'idle'} />
      <Stat
        label="First token"
        value={formatDuration(traffic.ttft_p50_ms)}
        note={
          ttft_p90_ms === null ? 'none in 5 minutes' : `median of 5 minutes, p90\u00a0${formatDuration(ttft_p90_ms)}`
        }
      />
      <Stat
        label="Cache hits"
        value={formatPercent(traffic.cache_hit_rate)}
        note={traffic.cache_hit_rate === null ? 'not reported' : 'of input tokens, 5\u00a0minutes'}
      />
      <Stat
        label="Cost"
        value={minuteCost(traffic)}
        note={`last minute${costless_minute > 0 ? `, ${plural(costless_minute, 'answer')} without one` : ''}`}
      />
    </StatGrid>
  );
}
