import clsx from 'clsx';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

const MARKS = {
  waiting: 'border border-line-strong text-muted',
  current: 'bg-accent text-on-accent',
  done: 'bg-accent-soft text-accent',
};

interface StepProps {
  number: number;
  title: string;
  state: keyof typeof MARKS;
  children: ReactNode;
}

export function Step({ number, title, state, children }: StepProps) {
  return (
    <li className="group grid grid-cols-[1.5rem_minmax(0,1fr)] gap-x-3 gap-y-2">
      <span className={clsx('grid size-6 place-items-center rounded-full font-semibold text-xs', MARKS[state])}>
        {state === 'done' ? <Check role="img" aria-label="Done" className="size-3.5" /> : number}
      </span>
      <h2 className="self-center font-semibold text-base">{title}</h2>
      <span className="mx-auto mb-2 w-px bg-line-strong group-last:invisible" />
      <div className="grid grid-cols-1 gap-3 pb-6 group-last:pb-0">{children}</div>
    </li>
  );
}
