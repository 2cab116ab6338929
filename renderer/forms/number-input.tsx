import { type ComponentProps, useState } from 'react';
import { Input } from '../ui/field';

const parse = (text: string): number | null => (text.trim() === '' ? null : Number(text));

interface NumberInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: number | null;
  onChange(value: number | null): void;
}

/** Blank is null and a typing mistake is NaN, which stays on screen; `type="number"` would report both as blank. */
export function NumberInput({ value, onChange, ...props }: NumberInputProps) {
  const [text, setText] = useState('');
  return (
    <Input
      inputMode="decimal"
      className="tabular-nums"
      {...props}
      value={Object.is(parse(text), value) ? text : (value ?? '')}
      onChange={(event) => {
        setText(event.target.value);
        onChange(parse(event.target.value));
      }}
    />
  );
}
