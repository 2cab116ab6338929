import { Lock } from 'lucide-react';
import { Switch as Radix } from 'radix-ui';
import type { ComponentProps } from 'react';
import { useFieldControl } from './field';

interface SwitchProps extends Omit<ComponentProps<typeof Radix.Root>, 'className'> {
  /** The variable that sets a switch standing outside a field. */
  lock?: string | null | undefined;
}

export function Switch({ lock, ...props }: SwitchProps) {
  return (
    <Radix.Root
      {...useFieldControl()}
      {...props}
      {...(lock && { disabled: true, title: `Set by ${lock}` })}
      className="relative inline-flex h-4.5 w-8 shrink-0 cursor-pointer items-center rounded-full bg-faint align-middle transition-colors disabled:cursor-not-allowed disabled:opacity-55 data-[state=checked]:bg-accent"
    >
      <Radix.Thumb className="grid size-3.5 translate-x-0.5 place-items-center rounded-full bg-surface shadow-card transition-transform data-[state=checked]:translate-x-4">
        {lock && <Lock aria-hidden className="size-2.5" />}
      </Radix.Thumb>
    </Radix.Root>
  );
}
