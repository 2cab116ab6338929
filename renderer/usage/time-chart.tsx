import { format } from 'date-fns/format';
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { formatDate } from '../../proxy-core/contract/format';
import type { Step, UsageSeries } from '../../proxy-core/contract/usage';
import type { Metric } from './metrics';
import { Swatch } from './swatch';

type Point = UsageSeries['data'][number];

const TICK_FORMATS: Record<Step, string> = { hour: 'HH:mm', day: 'MMM d', week: 'MMM d', month: 'MMM yy' };
const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } };

export default function TimeChart({ series: { step, data }, metric }: { series: UsageSeries; metric: Metric }) {
  if (!data.some((point) => metric.parts.some((part) => part.value(point)))) {
    return <p className="grid h-full place-items-center text-muted">Nothing to draw for this period.</p>;
  }
  return (
    <ComposedChart
      responsive
      data={data}
      aria-label={`${metric.label} per ${step}. The arrow keys step through it.`}
      margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
      barCategoryGap="18%"
      className="size-full"
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...AXIS}
        dataKey="from_ms"
        scale="band"
        minTickGap={24}
        tickFormatter={(ms) => format(ms, TICK_FORMATS[step])}
      />
      <YAxis
        {...AXIS}
        width={68}
        allowDecimals={metric.shape === 'lines'}
        tickFormatter={(value) => metric.format(value).replace(/\.0+(?!\d)/, '')}
      />
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: 'var(--color-line-strong)' }}
        content={({ payload: [entry] }) => entry && <Readout point={entry.payload} step={step} metric={metric} />}
      />
      {metric.parts.map(({ name, color, value }) =>
        metric.shape === 'bars' ? (
          <Bar
            key={name}
            name={name}
            dataKey={value}
            stackId="whole"
            fill={color}
            maxBarSize={56}
            isAnimationActive={false}
          />
        ) : (
          <Line
            key={name}
            name={name}
            dataKey={value}
            stroke={color}
            strokeWidth={2}
            dot={{ r: 2, fill: color }}
            isAnimationActive={false}
          />
        ),
      )}
    </ComposedChart>
  );
}

function Readout({ point, step, metric }: { point: Point; step: Step; metric: Metric }) {
  const days = [...new Set([formatDate(point.from_ms), formatDate(point.to_ms - 1)])].join(' – ');
  const gaps = metric.gaps?.(point);
  return (
    <div role="status" className="grid min-w-40 gap-0.5 rounded-lg border bg-surface px-3 py-2 text-xs shadow-float">
      <p className="font-semibold">{step === 'hour' ? `${days}, ${format(point.from_ms, 'HH:mm')}` : days}</p>
      {metric.parts.map(({ name, color, value }) => (
        <p key={name} className="flex justify-between gap-4">
          <span className="text-muted">
            <Swatch color={color} /> {name}
          </span>
          <span className="tabular-nums">{metric.format(value(point))}</span>
        </p>
      ))}
      {gaps && <p className="text-muted">Leaves out {gaps}</p>}
    </div>
  );
}
