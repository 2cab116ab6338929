import clsx from 'clsx';
import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  description?: ReactNode;
  /** Stands before the title, as the way back does. */
  lead?: ReactNode;
  actions?: ReactNode;
  /** The page takes the window's height, and a child with `min-h-0 flex-1` scrolls in its place. */
  fill?: boolean;
  /** A reading width, for forms. */
  narrow?: boolean;
  children?: ReactNode;
}

/** A screen's frame: its heading, then its children in a column. */
export function Page({ title, description, lead, actions, fill, narrow, children }: PageProps) {
  return (
    <div
      className={clsx(
        'mx-auto flex w-full flex-col gap-4 px-6 py-5',
        narrow ? 'max-w-3xl' : 'max-w-7xl',
        fill && 'h-full min-h-96',
      )}
    >
      <title>{`${title} · Tandem Dash`}</title>
      <header className="flex min-h-12 shrink-0 items-center gap-3">
        {lead}
        <div className="min-w-0 flex-1">
          <h1 className="truncate font-semibold text-xl tracking-tight">{title}</h1>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {actions && <div className="flex shrink-0 items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
