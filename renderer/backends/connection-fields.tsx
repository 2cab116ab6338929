import { type Control, type FieldPathByValue, useController } from 'react-hook-form';
import { z } from 'zod';
import type { KeyHints } from '../../proxy-core/contract/config-api';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { Button } from '../ui/button';
import { Field, Input, Options } from '../ui/field';

/** Blank leaves the stored key as it is, and null removes it. */
export const keySchema = z.string().nullable();

export function KindOptions({ kinds }: { kinds: KindInfo[] }) {
  return [false, true].map((cloud) => (
    <optgroup key={String(cloud)} label={cloud ? 'Cloud APIs' : 'Your own engines'}>
      <Options
        of={Object.fromEntries(kinds.filter((kind) => kind.cloud === cloud).map(({ id, label }) => [id, label]))}
      />
    </optgroup>
  ));
}

function describeKey(stored: KeyHints | undefined, cloud: boolean): string {
  if (stored?.key_locked) return 'The stored key cannot be opened without its master key. Typing it again replaces it.';
  if (stored?.key_set)
    return `Stored encrypted, with a SHA-256 that starts ${stored.sha256_6}. Type a new key to replace it.`;
  return cloud ? 'Stored encrypted, and never shown again.' : 'Only if the engine was started with one.';
}

interface KeyFieldProps<Values extends { key: string | null }> {
  control: Control<Values>;
  name: FieldPathByValue<Values, string | null>;
  kind: KindInfo;
  stored?: KeyHints;
  lock?: string | undefined;
  className?: string;
}

export function KeyField<Values extends { key: string | null }>({
  control,
  name,
  kind,
  stored,
  ...props
}: KeyFieldProps<Values>) {
  const { field, fieldState } = useController({ control, name });
  const removing = field.value === null;
  const hint = removing ? 'The key will be removed when you save.' : describeKey(stored, kind.cloud);
  return (
    <Field {...props} label="API key" hint={hint} error={fieldState.error?.message}>
      <div className="flex gap-2">
        <Input
          {...field}
          type="password"
          autoComplete="new-password"
          data-autofocus={kind.cloud || undefined}
          value={field.value ?? ''}
          placeholder={stored?.key_set && !removing ? `•••••••• ${stored.last4 ?? ''}` : undefined}
          className="placeholder:text-muted"
        />
        {props.lock && <span className="shrink-0 self-center text-muted text-xs">SHA-256 {stored?.sha256_6}…</span>}
        {stored?.key_set && !props.lock && (
          <Button onClick={() => field.onChange(removing ? '' : null)}>{removing ? 'Keep key' : 'Remove key'}</Button>
        )}
      </div>
    </Field>
  );
}
