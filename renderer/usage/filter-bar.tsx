import clsx from 'clsx';
import { format } from 'date-fns/format';
import { FunnelX } from 'lucide-react';
import { DIMENSIONS, OUTCOMES, RANGES, type Range } from '../../proxy-core/contract/usage';
import { OUTCOME_LOOKS } from '../requests/outcome';
import { IconButton } from '../ui/button';
import { Input, Select } from '../ui/field';
import { Segmented } from '../ui/segmented';
import { DIMENSION_LABELS, type Filter, useFacets, valueLabel } from './filter';

const RANGE_LABELS: Record<Range | 'dates', string> = {
  today: 'Today',
  '24h': '24 h',
  '7d': '7 days',
  '30d': '30 days',
  year: 'Year',
  all: 'All',
  dates: 'Dates',
};
const RANGE_CHOICES = [...RANGES, 'dates' as const].map((value) => ({ value, label: RANGE_LABELS[value] }));
const NO_CHOICES = { backend: '', model: '', user: '', client: '', outcome: '' };

export function FilterBar({ filter, withOutcome }: { filter: Filter; withOutcome?: boolean }) {
  const { values, change } = filter;
  const facets = useFacets();
  const byDates = Boolean(values.from || values.to);
  const chooseRange = (range: Range | 'dates') => {
    const today = format(Date.now(), 'yyyy-MM-dd');
    change(range === 'dates' ? { from: `${today.slice(0, 8)}01`, to: today } : { range, from: '', to: '' });
  };
  return (
    <fieldset aria-label="Filters" className="flex min-w-0 shrink-0 flex-wrap items-center gap-2">
      <Segmented
        label="Range"
        value={byDates ? 'dates' : values.range}
        onChange={chooseRange}
        options={RANGE_CHOICES}
      />
      {byDates && <Dates filter={filter} />}
      <div className="flex min-w-0 flex-1 basis-145 items-center gap-2">
        {DIMENSIONS.map((name) => (
          <Choice
            key={name}
            label={DIMENSION_LABELS[name]}
            value={values[name]}
            // A link may name a value that has no requests yet.
            options={[...new Set([...(facets?.[name] ?? []), values[name] || []].flat())].map((value) => [
              value,
              valueLabel(name, value),
            ])}
            onChange={(value) => change({ [name]: value })}
          />
        ))}
        {(withOutcome || values.outcome) && (
          <Choice
            label="Result"
            value={values.outcome}
            options={OUTCOMES.map((outcome) => [outcome, OUTCOME_LOOKS[outcome].label])}
            onChange={(outcome) => change({ outcome })}
          />
        )}
        <IconButton
          label="Clear filters"
          icon={FunnelX}
          disabled={!values.outcome && !DIMENSIONS.some((name) => values[name])}
          onClick={() => change(NO_CHOICES)}
        />
      </div>
    </fieldset>
  );
}

interface ChoiceProps {
  label: string;
  value: string | undefined;
  options: [value: string, label: string][];
  onChange(value: string): void;
}

function Choice({ label, value = '', options, onChange }: ChoiceProps) {
  return (
    <Select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className={clsx(
        'flex-1 first:flex-[1.2] [&>select]:pr-6 [&>select]:pl-2',
        value && 'font-medium [&>select]:border-accent [&>select]:bg-accent-soft',
      )}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}

function Dates({ filter: { values, change } }: { filter: Filter }) {
  const choose = (end: 'from' | 'to', input: HTMLInputElement) => {
    // A year that is half typed reads as 0002, then 0020.
    if (!input.value || !input.validity.valid) return;
    const date = input.value;
    const inOrder = end === 'from' ? date <= (values.to ?? date) : date >= (values.from ?? date);
    change(inOrder ? { [end]: date } : { from: date, to: date });
  };
  return (['from', 'to'] as const).map((end) => (
    <div key={end} className="w-28">
      <DateInput
        label={end === 'from' ? 'First day' : 'Last day'}
        value={values[end] ?? ''}
        onChange={(input) => choose(end, input)}
      />
    </div>
  ));
}

/** Keeps what is being typed, and follows the filter when something else changes it. */
function DateInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(input: HTMLInputElement): void;
}) {
  const follow = (input: HTMLInputElement | null) => {
    if (input && input !== document.activeElement) input.value = value;
  };
  return (
    <Input
      ref={follow}
      type="date"
      aria-label={label}
      min="2000-01-01"
      max="2199-12-31"
      className="px-1! text-xs"
      onChange={(event) => onChange(event.target)}
    />
  );
}
