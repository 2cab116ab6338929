import { Tag } from 'lucide-react';
import { useState } from 'react';
import { get } from 'react-hook-form';
import { type Extra, type Price, priceSchema, type Rates } from '../../proxy-core/contract/price';
import { NumberInput } from '../forms/number-input';
import { Button } from '../ui/button';
import { Field, LockedBy } from '../ui/field';
import { FREE, NO_PRICE, NO_RATES } from './prices';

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

const EXTRAS: Record<Extra, string> = {
  audio_input: 'Audio input',
  audio_output: 'Audio output',
  image_output: 'Image output',
  web_search: 'Web search',
  file_search: 'File search',
};
const USUAL_TIERS = ['flex', 'priority'];

const isBlank = (rates: Rates): boolean => PARTS.every(([part]) => rates[part] === null);
const hasOtherRates = ({ long_prompt, extras, tiers }: Price): boolean => Boolean(long_prompt || extras || tiers);

/** A blank rate is left out, and so is a table without rates. */
function withRate(rates: Partial<Record<string, number>> | undefined, name: string, rate: number | null) {
  const given = Object.entries({ ...rates, [name]: rate }).filter(
    (entry): entry is [string, number] => entry[1] !== null,
  );
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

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
  const long = shown.long_prompt;
  const [opened, setOpened] = useState(hasOtherRates(shown));
  // An error must not stay folded away.
  if (!opened && ['long_prompt', 'extras', 'tiers'].some((name) => get(errors, name))) setOpened(true);
  const change = (fields: Partial<Price>) => {
    const changed = { ...shown, ...fields };
    onChange(isBlank(changed) && !changed.offpeak && !hasOtherRates(changed) ? null : changed);
  };
  /** What a blank rate stands for. */
  const inherited = (part: keyof Rates) => String(shown[part] ?? (part === 'output' ? null : shown.input) ?? '');

  const rateField = (path: string, label: string, onRate: (rate: number | null) => void, placeholder?: string) => (
    <Field key={path} label={<span className="text-xs">{label}</span>} error={get(errors, `${path}.message`)}>
      <NumberInput value={get(shown, path) ?? null} placeholder={placeholder} onChange={onRate} />
    </Field>
  );
  const rateRow = (block: 'offpeak' | 'long_prompt', title: string, onRates: (rates: Rates) => void) =>
    PARTS.map(([part, label]) =>
      rateField(
        `${block}.${part}`,
        `${title} ${label.toLowerCase()}`,
        (rate) => onRates({ ...(shown[block] ?? NO_RATES), [part]: rate }),
        inherited(part),
      ),
    );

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
      {PARTS.map(([part, label]) => rateField(part, label, (rate) => change({ [part]: rate }), inherited(part)))}
      {offpeak && rateRow('offpeak', 'Off-peak', (rates) => change({ offpeak: isBlank(rates) ? null : rates }))}
      <details open={opened} onToggle={(event) => setOpened(event.currentTarget.open)} className="col-span-full">
        <summary className="cursor-pointer font-medium">Long prompts, audio, searches and tiers</summary>
        <div className="mt-3 grid grid-cols-4 gap-3">
          <Field
            className="col-span-full"
            inline
            label="A prompt is long above"
            hint="In tokens. The whole request then takes the long rates."
            error={get(errors, 'long_prompt.above_tokens.message')}
          >
            <NumberInput
              whole
              className="max-w-31 tabular-nums"
              value={long?.above_tokens ?? null}
              placeholder="Never"
              onChange={(above_tokens) =>
                change({ long_prompt: above_tokens === null ? undefined : { ...NO_RATES, ...long, above_tokens } })
              }
            />
          </Field>
          {long && rateRow('long_prompt', 'Long', (rates) => change({ long_prompt: { ...long, ...rates } }))}
          <p className="col-span-full text-muted text-xs">
            Searches are per thousand, and a tier is a factor on the token rates. A request that uses a blank one is
            unpriced.
          </p>
          {Object.entries(EXTRAS).map(([extra, label]) =>
            rateField(`extras.${extra}`, label, (rate) => change({ extras: withRate(shown.extras, extra, rate) })),
          )}
          {[...new Set([...USUAL_TIERS, ...Object.keys(shown.tiers ?? {})])].map((tier) =>
            rateField(`tiers.${tier}`, `Tier ${tier}`, (factor) =>
              change({ tiers: withRate(shown.tiers, tier, factor) }),
            ),
          )}
        </div>
      </details>
      {typeof errors?.message === 'string' && (
        <p role="alert" className="col-span-full text-bad text-xs">
          {errors.message}
        </p>
      )}
    </fieldset>
  );
}
