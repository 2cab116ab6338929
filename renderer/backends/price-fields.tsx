import { Tag } from 'lucide-react';
import { get } from 'react-hook-form';
import { type Price, priceSchema, type Rates } from '../../proxy-core/contract/price';
import { NumberInput } from '../forms/number-input';
import { Button } from '../ui/button';
import { Field, LockedBy } from '../ui/field';

/** Without both of these a price would be stored and never applied. */
export const usablePriceSchema = priceSchema
  .refine((price) => price.input !== null, { path: ['input'], error: 'Fill this in' })
  .refine((price) => price.output !== null, { path: ['output'], error: 'Fill this in' })
  .nullable();

const PARTS = [
  ['input', 'Input'],
  ['cached_input', 'Cache read'],
  ['cache_write', 'Cache write'],
  ['output', 'Output'],
] as const;

const NO_RATES: Rates = { input: null, cached_input: null, cache_write: null, output: null };
const NO_PRICE: Price = { ...NO_RATES, currency: 'USD', offpeak: null };
const FREE: Price = { ...NO_PRICE, input: 0, output: 0 };

const isBlank = (rates: Rates): boolean => PARTS.every(([part]) => rates[part] === null);

interface PriceFieldsProps {
  price: Price | null;
  onChange(price: Price | null): void;
  /** The form's errors below `price`. */
  errors: { message?: unknown } | undefined;
  lock: string | undefined;
  offpeak: boolean;
  listed: Price | null;
  asOf: string | undefined;
}

export function PriceFields({ price, onChange, errors, lock, offpeak, listed, asOf }: PriceFieldsProps) {
  const shown = price ?? NO_PRICE;
  const change = (changed: Price) =>
    onChange(isBlank(changed) && !changed.offpeak && !changed.long_prompt ? null : changed);
  const changeOffpeak = (rates: Rates) => change({ ...shown, offpeak: isBlank(rates) ? null : rates });
  const peakRate = (part: keyof Rates) => String(shown[part] ?? (part === 'output' ? null : shown.input) ?? '');
  const long = shown.long_prompt;
  const otherRates = (block: 'offpeak' | 'long_prompt', title: string, onRates: (rates: Rates) => void) =>
    PARTS.map(([part, label]) => (
      <Field
        key={part}
        label={<span className="text-xs">{`${title} ${label.toLowerCase()}`}</span>}
        error={get(errors, `${block}.${part}.message`)}
      >
        <NumberInput
          value={shown[block]?.[part] ?? null}
          placeholder={peakRate(part)}
          onChange={(rate) => onRates({ ...(shown[block] ?? NO_RATES), [part]: rate })}
        />
      </Field>
    ));

  return (
    <fieldset aria-label="Price" disabled={Boolean(lock)} className="grid grid-cols-4 gap-3 border-t pt-4">
      <div className="col-span-full flex items-center gap-2">
        <div className="flex-1">
          <h3 className="font-semibold">Price</h3>
          <p className="text-muted text-xs">
            {lock ? <LockedBy variable={lock} /> : 'USD per million tokens, from now on.'}
          </p>
        </div>
        {listed ? (
          <Button size="sm" icon={Tag} onClick={() => onChange(listed)}>
            Use list price of {asOf}
          </Button>
        ) : (
          <Button size="sm" onClick={() => onChange(FREE)}>
            Mark as free
          </Button>
        )}
      </div>
      {PARTS.map(([part, label]) => (
        <Field key={part} label={label} error={get(errors, `${part}.message`)}>
          <NumberInput
            value={shown[part]}
            placeholder={peakRate(part)}
            onChange={(rate) => change({ ...shown, [part]: rate })}
          />
        </Field>
      ))}
      {offpeak && otherRates('offpeak', 'Off-peak', changeOffpeak)}
      <div className="col-span-2">
        <Field
          label={<span className="text-xs">Other prices above (prompt tokens)</span>}
          error={get(errors, 'long_prompt.above_tokens.message')}
        >
          <NumberInput
            value={long?.above_tokens ?? null}
            placeholder="Never"
            onChange={(above_tokens) =>
              change({ ...shown, long_prompt: above_tokens ? { ...NO_RATES, ...long, above_tokens } : undefined })
            }
          />
        </Field>
      </div>
      <div className="col-span-2" />
      {long && otherRates('long_prompt', 'Long', (rates) => change({ ...shown, long_prompt: { ...long, ...rates } }))}
      {typeof errors?.message === 'string' && (
        <p role="alert" className="col-span-full text-bad text-xs">
          {errors.message}
        </p>
      )}
    </fieldset>
  );
}
