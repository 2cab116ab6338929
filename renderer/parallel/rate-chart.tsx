import { Area, AreaChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { formatRate, formatTokens } from '../../proxy-core/contract/format';
import { type BackendCard, HISTORY_SECONDS } from '../../proxy-core/contract/parallel';
import { Swatch } from '../usage/swatch';

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } };
const SECONDS = Array.from({ length: HISTORY_SECONDS }, (_, index) => ({ index, ago: HISTORY_SECONDS - 1 - index }));
const MINUTE_TICKS = [240, 180, 120, 60, 0];

type Second = (typeof SECONDS)[number];

export default function RateChart({ active, colorOf }: { active: BackendCard[]; colorOf(backend: string): string }) {
  if (active.length === 0) {
    return (
      <p className="grid h-full place-items-center text-muted">No tokens were counted in the last five minutes.</p>
    );
  }
  const readout = ({ index, ago }: Second) => (
    <div role="status" className="grid min-w-40 gap-0.5 rounded-lg border bg-surface px-3 py-2 text-xs shadow-float">
      <p className="font-semibold">{ago === 0 ? 'Now' : `${ago} s ago`}</p>
      {active.map(({ id, label, history }) => (
        <p key={id} className="flex justify-between gap-4">
          <span className="text-muted">
            <Swatch color={colorOf(id)} /> {label}
          </span>
          <span className="tabular-nums">{formatRate(history[index])}</span>
        </p>
      ))}
    </div>
  );
  return (
    <AreaChart
      // The library stacks areas in the order in which they first appeared, unless it starts anew.
      key={active.map(({ id }) => id).join()}
      responsive
      data={SECONDS}
      aria-label="Decode rate by backend. The arrow keys step through it."
      margin={{ top: 6, right: 12, bottom: 0, left: 0 }}
      className="size-full"
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...AXIS}
        reversed
        type="number"
        dataKey="ago"
        height={20}
        interval={0}
        domain={[0, HISTORY_SECONDS - 1]}
        ticks={MINUTE_TICKS}
        tickFormatter={(ago) => (ago === 0 ? 'now' : `−${ago / 60} min`)}
      />
      <YAxis {...AXIS} width={44} tickCount={3} interval={0} allowDecimals={false} tickFormatter={formatTokens} />
      <Tooltip
        isAnimationActive={false}
        wrapperStyle={{ zIndex: 20 }}
        cursor={{ stroke: 'var(--color-line-strong)' }}
        content={({ payload: [entry] }) => entry && readout(entry.payload)}
      />
      {active.map(({ id, history }) => (
        <Area
          key={id}
          name={id}
          dataKey={({ index }: Second) => history[index]}
          stackId="all"
          stroke="none"
          fill={colorOf(id)}
          fillOpacity={0.85}
          activeDot={false}
          isAnimationActive={false}
        />
      ))}
    </AreaChart>
  );
}
