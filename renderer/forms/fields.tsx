import type { ReactNode } from 'react';
import {
  type Control,
  type ControllerRenderProps,
  type FieldError,
  type FieldPathByValue,
  type FieldValues,
  type Path,
  useController,
} from 'react-hook-form';
import { Field, type FieldProps, Input, Select, Textarea } from '../ui/field';
import { type Choice, Segmented } from '../ui/segmented';
import { Switch } from '../ui/switch';
import { ListInput } from './list-input';
import { NumberInput } from './number-input';

interface BoundProps<Values extends FieldValues, Value> extends Omit<FieldProps, 'error'> {
  control: Control<Values>;
  name: FieldPathByValue<Values, Value>;
}

interface Typed {
  placeholder?: string;
  suggestions?: string[];
}

/** A field tied to one value of a form, with that value's error beside it. */
function Bound<Values extends FieldValues>({
  control,
  name,
  children,
  ...props
}: Omit<FieldProps, 'error'> & {
  control: Control<Values>;
  name: Path<Values>;
  children(field: ControllerRenderProps<Values>): ReactNode;
}) {
  const { field, fieldState } = useController({ control, name });
  // A list has its errors by entry.
  const error = [fieldState.error].flat().find((entry: FieldError | undefined) => entry?.message);
  return (
    <Field {...props} error={error?.message}>
      {children(field)}
    </Field>
  );
}

export function TextField<Values extends FieldValues>(props: BoundProps<Values, string> & Typed) {
  return (
    <Bound {...props}>
      {(field) => <Input {...field} placeholder={props.placeholder} suggestions={props.suggestions} />}
    </Bound>
  );
}

export function TextareaField<Values extends FieldValues>(props: BoundProps<Values, string> & { rows: number }) {
  return <Bound {...props}>{(field) => <Textarea {...field} rows={props.rows} />}</Bound>;
}

/** Blank is null. */
export function OptionalTextField<Values extends FieldValues>(props: BoundProps<Values, string | null> & Typed) {
  return (
    <Bound {...props}>
      {({ value, onChange, ...field }) => (
        <Input
          {...field}
          placeholder={props.placeholder}
          suggestions={props.suggestions}
          value={value ?? ''}
          onChange={(event) => onChange(event.target.value || null)}
        />
      )}
    </Bound>
  );
}

export function NumberField<Values extends FieldValues>(
  props: BoundProps<Values, number | null> & Typed & { whole?: boolean },
) {
  return (
    <Bound {...props}>
      {(field) => <NumberInput {...field} placeholder={props.placeholder} whole={props.whole} />}
    </Bound>
  );
}

export function ListField<Values extends FieldValues>(props: BoundProps<Values, string[] | null> & Typed) {
  const { placeholder, suggestions } = props;
  return (
    <Bound {...props}>{(field) => <ListInput {...field} placeholder={placeholder} suggestions={suggestions} />}</Bound>
  );
}

export function SwitchField<Values extends FieldValues>(props: BoundProps<Values, boolean>) {
  return (
    <Bound inline {...props}>
      {({ value, onChange }) => <Switch checked={value} onCheckedChange={onChange} />}
    </Bound>
  );
}

export function SegmentedField<Values extends FieldValues>(
  props: BoundProps<Values, string> & { options: readonly Choice<string>[] },
) {
  return (
    <Bound {...props}>
      {({ value, onChange }) => <Segmented value={value} onChange={onChange} options={props.options} />}
    </Bound>
  );
}

export function SelectField<Values extends FieldValues>({
  children,
  onChosen,
  ...props
}: BoundProps<Values, string> & { children: ReactNode; onChosen?(value: string): void }) {
  return (
    <Bound {...props}>
      {(field) => (
        <Select
          {...field}
          onChange={(event) => {
            field.onChange(event);
            onChosen?.(event.target.value);
          }}
        >
          {children}
        </Select>
      )}
    </Bound>
  );
}
