import clsx from 'clsx';
import type { ReactNode } from 'react';

const inFull = (line: ReactNode) => (typeof line === 'string' ? line : undefined);

/** A table cell with a quieter second line. */
export function TwoLines({ first, second, strong }: { first: ReactNode; second: ReactNode; strong?: boolean }) {
  return (
    <>
      <span className={clsx('block truncate', strong && 'font-medium')} title={inFull(first)}>
        {first}
      </span>
      <span className="block truncate text-muted text-xs" title={inFull(second)}>
        {second}
      </span>
    </>
  );
}
