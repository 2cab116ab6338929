import type { ReactNode } from 'react';

interface RowProps {
  icon: ReactNode;
  title: string;
  detail: ReactNode;
  /** What can be done about it. */
  children: ReactNode;
}

export function Row({ icon, title, detail, children }: RowProps) {
  return (
    <li className="flex min-h-16 items-center gap-3 border-b px-4 py-2">
      {icon}
      <div className="min-w-0 flex-1">
        <p className="truncate font-semibold">{title}</p>
        <p className="line-clamp-2 text-muted text-xs [overflow-wrap:anywhere]">{detail}</p>
      </div>
      {children}
    </li>
  );
}
