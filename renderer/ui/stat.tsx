import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Skeleton } from './states';

interface StatProps {
  label: ReactNode;
  /** Undefined while it loads. */
  value: ReactNode;
  note?: ReactNode;
  /** A sparkline or a meter. */
  children?: ReactNode;
}

export function Stat({ label, value, note, children }: StatProps) {
  return (
    <div className="min-w-0 px-4 py-3 shadow-[1px_0_var(--color-line),0_1px_var(--color-line)]">
      <dt className="truncate font-medium text-muted text-xs">{label}</dt>
      <dd className="mt-0.5 flex h-8 items-center whitespace-nowrap font-semibold text-[1.375rem] tracking-tight">
        {value === undefined ? <Skeleton className="h-5 w-20" /> : value}
      </dd>
      <dd className="min-h-4.25 text-muted text-xs">{note}</dd>
      {children && <dd className="mt-2">{children}</dd>}
    </div>
  );
}

/** One card of stats divided by hairlines. Give the columns, as in `grid-cols-4`. */
export function StatGrid({ className, children }: { className: string; children: ReactNode }) {
  return (
    <dl className={clsx('grid shrink-0 overflow-hidden rounded-xl border bg-surface shadow-card', className)}>
      {children}
    </dl>
  );
}

/** Labels and values in two columns. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-1.5">
      {facts.map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd className="min-w-0 [overflow-wrap:anywhere]">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
