import { type ComponentProps, useState } from 'react';
import { Input } from '../ui/field';
import { parseNumber } from './parse-number';

interface NumberInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: number | null;
  onChange(value: number | null): void;
  /** A count, which may be written as `32,768`. */
  whole?: boolean | undefined;
}

/** A typing mistake stays on screen, where `type="number"` would report it as blank. */
export function NumberInput({ value, onChange, whole, ...props }: NumberInputProps) {
  const [text, setText] = useState('');
  return (
    <Input
      inputMode={whole ? 'numeric' : 'decimal'}
      className="tabular-nums"
      {...props}
      value={Object.is(parseNumber(text, whole), value) ? text : (value ?? '')}
      onChange={(event) => {
        setText(event.target.value);
        onChange(parseNumber(event.target.value, whole));
      }}
    />
  );
}
