import clsx from 'clsx';
import { type ReactNode, useId } from 'react';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding around the body, for tables and lists. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps) {
  const titleId = useId();
  return (
    <section
      aria-labelledby={title ? titleId : undefined}
      className={clsx('flex min-w-0 flex-col rounded-xl border bg-surface shadow-card', className)}
    >
      {title && (
        <div className="flex items-center gap-4 px-4 pt-3.5 pb-3">
          <div className="min-w-0 flex-1">
            <h2 id={titleId} className="font-semibold">
              {title}
            </h2>
            {description && <p className="text-muted text-xs [overflow-wrap:anywhere]">{description}</p>}
          </div>
          {actions && <div className="flex shrink-0 items-center gap-2">{actions}</div>}
        </div>
      )}
      <div
        className={clsx(
          'min-h-0 flex-1',
          flush ? 'overflow-hidden rounded-b-xl' : 'px-4 pb-4',
          !title && (flush ? 'rounded-t-xl' : 'pt-4'),
        )}
      >
        {children}
      </div>
    </section>
  );
}
