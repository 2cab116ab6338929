import { RadioGroup } from 'radix-ui';
import { useFieldControl } from './field';

export interface Choice<Value extends string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

interface SegmentedProps<Value extends string> {
  value: Value;
  onChange(value: NoInfer<Value>): void;
  options: readonly Choice<Value>[];
  /** Needed outside a field. */
  label?: string;
  disabled?: boolean;
}

export function Segmented<Value extends string>({ value, onChange, options, label, ...props }: SegmentedProps<Value>) {
  return (
    <RadioGroup.Root
      {...useFieldControl()}
      {...props}
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
      className="relative inline-flex h-8 shrink-0 rounded-md border bg-sunken p-0.5 align-top"
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          disabled={option.disabled}
          className="cursor-pointer whitespace-nowrap rounded-sm px-2.5 font-medium text-muted outline-offset-0 hover:text-ink disabled:pointer-events-none disabled:opacity-60 data-[state=checked]:bg-surface data-[state=checked]:text-ink data-[state=checked]:ring-1 data-[state=checked]:ring-line-strong dark:data-[state=checked]:bg-hover"
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
