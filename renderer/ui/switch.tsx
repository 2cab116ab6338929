import { Switch as Radix } from 'radix-ui';
import type { ComponentProps } from 'react';
import { useFieldControl } from './field';

export function Switch(props: Omit<ComponentProps<typeof Radix.Root>, 'className'>) {
  return (
    <Radix.Root
      {...useFieldControl()}
      {...props}
      className="relative flex h-4.5 w-8 shrink-0 cursor-pointer items-center rounded-full bg-faint transition-colors disabled:cursor-not-allowed disabled:opacity-45 data-[state=checked]:bg-accent"
    >
      <Radix.Thumb className="size-3.5 translate-x-0.5 rounded-full bg-surface shadow-card transition-transform data-[state=checked]:translate-x-4" />
    </Radix.Root>
  );
}
