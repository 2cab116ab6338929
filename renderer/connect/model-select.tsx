import type { ComponentProps } from 'react';
import { Options, Select } from '../ui/field';

interface ModelSelectProps extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  models: { id: string }[];
  value: string | undefined;
  onChange(id: string): void;
}

export function ModelSelect({ models, value, onChange, ...props }: ModelSelectProps) {
  return (
    <Select {...props} value={value ?? ''} disabled={!value} onChange={(event) => onChange(event.target.value)}>
      <Options of={value ? models.map(({ id }) => id) : { '': 'No models yet' }} />
    </Select>
  );
}
