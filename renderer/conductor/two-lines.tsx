import type { ReactNode } from 'react';

/** A table cell with a quieter second line. */
export function TwoLines({ first, second }: { first: ReactNode; second: ReactNode }) {
  return (
    <>
      <span className="block truncate">{first}</span>
      <span className="block truncate text-muted text-xs" title={typeof second === 'string' ? second : undefined}>
        {second}
      </span>
    </>
  );
}
