import clsx from 'clsx';
import type { ComponentProps } from 'react';
import { TONE_FILL, TONE_TINT, type Tone } from './tone';

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }) {
  const shape = 'inline-flex h-5 shrink-0 items-center gap-1 rounded-sm px-1.5 font-medium text-xs whitespace-nowrap';
  return <span className={clsx(shape, TONE_TINT[tone], className)} {...props} />;
}

/** Decoration only: put the state in words beside it. */
export function Dot({ tone }: { tone: Tone }) {
  return <span aria-hidden className={clsx('inline-block size-2 shrink-0 rounded-full', TONE_FILL[tone])} />;
}
