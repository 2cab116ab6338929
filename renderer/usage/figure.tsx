import clsx from 'clsx';
import type { ReactNode } from 'react';

/** A table's figure. Words that stand in for one are muted. */
export function Figure({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <>
      <span className={/\d/.test(text) ? undefined : 'text-muted'}>{text}</span>
      {children}
    </>
  );
}

/** Small print under a figure, such as what it leaves out. Each clause gets a line. */
export function Footnote({ text, className }: { text: string; className?: string }) {
  return (
    <span className={clsx('block whitespace-pre text-[0.6875rem] text-muted leading-3.5', className)}>
      {text.replaceAll(', ', '\n')}
    </span>
  );
}
