import { formatDuration, formatRate, plural } from '../../proxy-core/contract/format';
import type { Distribution, UsageSpeeds } from '../../proxy-core/contract/usage';
import { Card } from '../ui/card';
import { Loaded, Skeleton } from '../ui/states';
import { type Filter, useUsage } from './filter';

const SPEEDS = [
  { name: 'ttft_ms', title: 'Time to first token', format: formatDuration },
  { name: 'decode_tps', title: 'Decode speed', format: formatRate },
  { name: 'prefill_tps', title: 'Prefill speed', format: formatRate },
] as const;
const MARKS = ['p50', 'p90', 'p99'] as const;
const MARK_STYLES = { p50: 'border-solid', p90: 'border-dashed', p99: 'border-dotted' };

export function Speeds({ filter }: { filter: Filter }) {
  const speeds = useUsage<UsageSpeeds>(filter, 'speeds');
  // Few engines report their prefill.
  const shown = SPEEDS.filter(({ name }) => name !== 'prefill_tps' || speeds.data?.prefill_tps.percentiles);
  return (
    <div className="grid auto-cols-fr grid-flow-col gap-4">
      {shown.map(({ name, title, format }) => (
        <Card
          key={name}
          title={title}
          description={plural(speeds.data?.[name].percentiles?.samples ?? 0, 'measured request')}
        >
          <div className="min-h-40">
            <Loaded query={speeds} placeholder={<Skeleton className="h-40" />}>
              {(data) => <Histogram distribution={data[name]} format={format} />}
            </Loaded>
          </div>
        </Card>
      ))}
    </div>
  );
}

function Histogram({ distribution, format }: { distribution: Distribution; format(value: number): string }) {
  const { percentiles, bins } = distribution;
  const [first, last] = [bins[0], bins.at(-1)];
  if (!percentiles || !first || !last) {
    return <p className="grid h-40 place-items-center text-muted">Only streamed answers are timed.</p>;
  }
  const tallest = Math.max(...bins.map((bin) => bin.count));
  const positionOf = (value: number) => `${(100 * Math.log(value / first.from)) / Math.log(last.to / first.from)}%`;
  return (
    <>
      <div aria-hidden className="relative flex h-24 items-end justify-around gap-px border-b">
        {bins.map(({ from, to, count }) => (
          <div
            key={from}
            title={`${format(from)} to ${format(to)}: ${plural(count, 'request')}`}
            className="max-w-10 flex-1 rounded-t-xs bg-chart-1/60 hover:bg-chart-1"
            style={{ height: count && `max(2px, ${(count / tallest) * 100}%)` }}
          />
        ))}
        {MARKS.map((mark) => (
          <div
            key={mark}
            className={`pointer-events-none absolute inset-y-0 border-ink border-l ${MARK_STYLES[mark]}`}
            style={{ left: positionOf(percentiles[mark]) }}
          />
        ))}
      </div>
      <div aria-hidden className="mt-1 flex justify-between text-[0.6875rem] text-muted">
        {[first.from, Math.sqrt(first.from * last.to), last.to].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <dl className="mt-2 grid grid-cols-3 gap-2">
        {MARKS.map((mark) => (
          <div key={mark}>
            <dt className="text-muted text-xs">
              <span className={`mr-1.5 border-ink border-l ${MARK_STYLES[mark]}`} />
              {mark === 'p50' ? 'Median' : mark}
            </dt>
            <dd className="font-medium">{format(percentiles[mark])}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
