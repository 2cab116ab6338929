import clsx from 'clsx';
import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';

export function Skeleton({ className }: { className: string }) {
  return <span aria-hidden className={clsx('block animate-pulse rounded-md bg-hover', className)} />;
}

/** Fades in late, so that a quick answer shows no flash. */
export function Loading({ rows = 4 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="grid animate-late gap-3 p-4">
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <Skeleton key={row} className={clsx('h-7', row === rows - 1 && 'w-2/3')} />
      ))}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="mx-auto flex h-full max-w-md flex-col items-center justify-center px-6 py-10 text-center">
      <span className="mb-3 grid size-10 shrink-0 place-items-center rounded-full bg-accent-soft text-accent">
        <Icon aria-hidden className="size-4.5" />
      </span>
      <p className="font-semibold">{title}</p>
      {children && <p className="mt-1 text-balance text-muted">{children}</p>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry(): unknown }) {
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        title="This could not be loaded"
        action={<Button onClick={() => retry()}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  /** Stands in while loading; give one of the content's size. */
  placeholder?: ReactNode;
  children(data: Data): ReactNode;
}

/** A query's content, or its loading or error state. Content that has loaded once stays through a failed refresh. */
export function Loaded<Data>({ query, placeholder = <Loading />, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : placeholder;
}
