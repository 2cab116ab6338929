import { useState } from 'react';
import type { UsageSeries } from '../../proxy-core/contract/usage';
import { onDemand } from '../api/on-demand';
import { Card } from '../ui/card';
import { Segmented } from '../ui/segmented';
import { Loaded } from '../ui/states';
import { type Filter, useUsage } from './filter';
import { choicesOf, METRICS, type MetricName } from './metrics';
import { Swatch } from './swatch';

// The chart library is the largest part of this screen, and the totals need not wait for it.
const TimeChart = onDemand(() => import('./time-chart'));

export function OverTime({ filter }: { filter: Filter }) {
  const series = useUsage<UsageSeries>(filter, 'series');
  const [chosen, choose] = useState<MetricName>();
  const name = chosen ?? (series.data?.data.every((point) => !point.cost_micros) ? 'tokens' : 'cost');
  const metric = METRICS[name];
  return (
    <Card
      title="Over time"
      description={`Per ${series.data?.step ?? 'day'}`}
      actions={<Segmented label="Chart" value={name} onChange={choose} options={choicesOf(METRICS)} />}
    >
      <div className="h-52">
        <Loaded query={series}>{(data) => <TimeChart series={data} metric={metric} />}</Loaded>
      </div>
      <ul className="mt-1 flex justify-center gap-4 text-muted text-xs">
        {metric.parts.map((part) => (
          <li key={part.name}>
            <Swatch color={part.color} /> {part.name}
          </li>
        ))}
      </ul>
    </Card>
  );
}
