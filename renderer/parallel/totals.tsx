import { formatCount, formatDuration, formatPercent, formatRate, plural } from '../../proxy-core/contract/format';
import type { Traffic } from '../../proxy-core/contract/parallel';
import { Stat, StatGrid } from '../ui/stat';
import { minuteCost, runningOf } from './words';

const STATES = [
  ['waiting', 'waiting'],
  ['thinking', 'thinking'],
  ['tool_call', 'calling'],
  ['writing', 'writing'],
] as const;

export function Totals({ traffic }: { traffic: Traffic }) {
  const { states, uncounted, ttft_p90_ms, cache_hit_rate, cost_minute_micros, costless_minute } = traffic;
  const byState = STATES.filter(([state]) => states[state] > 0).map(([state, word]) => `${states[state]} ${word}`);
  const figures = [
    {
      label: 'Decode rate',
      value: formatRate(traffic.decode_now),
      notes: ['last 2 seconds', uncounted > 0 ? `${plural(uncounted, 'lane')} left out` : ''],
    },
    {
      label: 'Running',
      value: formatCount(runningOf(traffic)),
      notes: [byState.slice(0, 2).join(', ') || 'idle', byState.slice(2).join(', ')],
    },
    {
      label: 'First token',
      value: formatDuration(traffic.ttft_p50_ms),
      notes: ['median, 5 min', ttft_p90_ms === null ? 'not measured' : `p90 ${formatDuration(ttft_p90_ms)}`],
    },
    {
      label: 'Cache hits',
      value: formatPercent(cache_hit_rate),
      notes: ['last 5 min', cache_hit_rate === null ? 'not reported' : ''],
    },
    {
      label: 'Cost',
      value: minuteCost(traffic),
      notes: [
        'last minute',
        cost_minute_micros !== null && costless_minute > 0 ? `${formatCount(costless_minute)} left out` : '',
      ],
    },
  ];
  return (
    <StatGrid className="grid-cols-[7fr_8.5fr_6.5fr_6fr_7fr]">
      {figures.map(({ label, value, notes }) => (
        <Stat
          key={label}
          label={label}
          value={<span className="max-xl:text-lg">{value}</span>}
          note={<span className="block h-8.5 overflow-hidden text-ellipsis whitespace-pre">{notes.join('\n')}</span>}
        />
      ))}
    </StatGrid>
  );
}
