import clsx from 'clsx';
import { type KeyboardEvent, useState } from 'react';
import { formatTokens, plural } from '../../proxy-core/contract/format';
import type { HeatmapDay, UsageHeatmap } from '../../proxy-core/contract/usage';
import { costGaps, formatTotalCost } from '../../proxy-core/contract/usage-format';
import { useApi } from '../api/queries';
import { Card } from '../ui/card';
import { Segmented } from '../ui/segmented';
import { Loaded, Skeleton } from '../ui/states';
import type { Filter } from './filter';
import { choicesOf } from './metrics';

const MEASURES = { requests: { label: 'Requests' }, total_tokens: { label: 'Tokens' }, cost_micros: { label: 'Cost' } };
const SHADES = ['bg-chart-1/25', 'bg-chart-1/50', 'bg-chart-1/75', 'bg-chart-1'];
const STEPS_BY_KEY: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  ArrowLeft: -7,
  ArrowRight: 7,
  Home: -365,
  End: 365,
};
/** A year is the dearest read and barely moves, so it follows the clock and not each request. */
const REFRESH_MS = 10_000;
const MONTH = new Intl.DateTimeFormat('en-US', { month: 'short' });
const FULL_DATE = new Intl.DateTimeFormat('en-US', {
  weekday: 'short',
  month: 'short',
  day: 'numeric',
  year: 'numeric',
});

type Measure = keyof typeof MEASURES;

const localNoon = ({ date }: HeatmapDay) => new Date(`${date}T12:00`);

export function Heatmap({ filter }: { filter: Filter }) {
  const heatmap = useApi<UsageHeatmap>([], filter.apiPath('heatmap'), { refetchInterval: REFRESH_MS });
  const [measure, setMeasure] = useState<Measure>('requests');
  return (
    <Card
      title="The past year"
      description="Choose a day to filter by it."
      actions={<Segmented label="Shade by" value={measure} onChange={setMeasure} options={choicesOf(MEASURES)} />}
    >
      <Loaded query={heatmap} placeholder={<Skeleton className="mb-10 aspect-[53/7]" />}>
        {({ data }) => <Year days={data} measure={measure} filter={filter} />}
      </Loaded>
    </Card>
  );
}

function Year({ days, measure, filter }: { days: HeatmapDay[]; measure: Measure; filter: Filter }) {
  const [current, setCurrent] = useState(days.length - 1);
  const shadeOf = shading(days.map((day) => day[measure]));
  const daysFromMonday = days[0] ? (localNoon(days[0]).getDay() + 6) % 7 : 0;
  const weekOf = (index: number) => Math.floor((index + daysFromMonday) / 7) + 1;
  const move = (event: KeyboardEvent<HTMLElement>, from: number) => {
    const step = STEPS_BY_KEY[event.key];
    if (!step) return;
    event.preventDefault();
    const cells = event.currentTarget.parentElement?.querySelectorAll('button');
    cells?.[Math.min(Math.max(from + step, 0), days.length - 1)]?.focus();
  };
  return (
    <>
      <div className="grid grid-cols-53 gap-0.5 lg:gap-0.75">
        {days.map((day, index) =>
          day.date.endsWith('-01') && weekOf(index) <= 51 ? (
            <span
              key={day.date}
              aria-hidden
              className="text-[0.6875rem] text-muted"
              style={{ gridArea: `1 / ${weekOf(index)} / auto / span 3` }}
            >
              {MONTH.format(localNoon(day))}
            </span>
          ) : null,
        )}
        {days.map((day, index) => (
          <button
            key={day.date}
            type="button"
            tabIndex={index === current ? 0 : -1}
            aria-label={describe(day)}
            onFocus={() => setCurrent(index)}
            onPointerEnter={() => setCurrent(index)}
            onKeyDown={(event) => move(event, index)}
            onClick={() => filter.change({ from: day.date, to: day.date })}
            className={clsx(
              'aspect-square cursor-pointer rounded-xs outline-offset-0 hover:ring-1 hover:ring-ink',
              shadeOf(day[measure]),
              day.date === filter.values.from && day.date === filter.values.to && 'ring-2 ring-ink',
            )}
            style={{ gridArea: `${((index + daysFromMonday) % 7) + 2} / ${weekOf(index)}` }}
          />
        ))}
      </div>
      <div aria-hidden className="mt-2 flex items-center gap-1 text-muted text-xs">
        <span className="min-w-0 flex-1 truncate">{days[current] && describe(days[current])}</span>
        Less
        {['bg-hover', ...SHADES].map((shade) => (
          <span key={shade} className={clsx('size-2.5 rounded-xs', shade)} />
        ))}
        More
      </div>
    </>
  );
}

/** By rank among the active days, so that one huge day does not wash out the rest. Unknown is hollow. */
function shading(values: (number | null)[]): (value: number | null) => string | undefined {
  const active = values.flatMap((value) => value || []).sort((a, b) => a - b);
  return (value) => {
    if (value === null) return 'border border-faint';
    if (value === 0) return 'bg-hover';
    return SHADES[Math.ceil(((active.lastIndexOf(value) + 1) / active.length) * SHADES.length) - 1];
  };
}

function describe(day: HeatmapDay): string {
  const date = FULL_DATE.format(localNoon(day));
  if (day.requests === 0 && !day.total_tokens) return `${date}: no requests`;
  const figures = [plural(day.requests, 'request'), `${formatTokens(day.total_tokens)} tokens`, formatTotalCost(day)];
  return `${date}: ${figures.join(', ')}${costGaps(day) && ` (${costGaps(day)})`}`;
}
