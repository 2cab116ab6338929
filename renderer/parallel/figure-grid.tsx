import clsx from 'clsx';
import type { ReactNode } from 'react';

export interface Figure {
  label: string;
  value: string;
  /** Drawn as a meter. */
  share?: number | null;
  wide?: boolean;
}

const NEARLY_FULL = 0.9;

/** A part of a backend's card. */
export function Part({ title, source, children }: { title: string; source?: string; children: ReactNode }) {
  return (
    <div className="border-t px-4 py-3">
      <h3 className="mb-1.5 font-semibold text-xs">
        {title} {source && <span className="font-normal text-muted">· {source}</span>}
      </h3>
      {children}
    </div>
  );
}

export function FigureGrid({ figures }: { figures: (Figure | false | null)[] }) {
  return (
    <dl className="grid grid-flow-dense grid-cols-4 gap-x-4 gap-y-2.5">
      {figures.map(
        (figure) =>
          figure && (
            <div key={figure.label} className={clsx('min-w-0', figure.wide && 'col-span-2')}>
              <dt className="truncate text-muted text-xs">{figure.label}</dt>
              <dd className="truncate font-medium tabular-nums" title={figure.value}>
                {figure.value}
                {typeof figure.share === 'number' && <Meter share={figure.share} />}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Meter({ share }: { share: number }) {
  return (
    <span aria-hidden className="mt-1 block h-1 overflow-hidden rounded-full bg-hover">
      <span
        className={clsx('block h-full', share > NEARLY_FULL ? 'bg-chart-2' : 'bg-accent')}
        style={{ width: `${Math.min(share, 1) * 100}%` }}
      />
    </span>
  );
}
