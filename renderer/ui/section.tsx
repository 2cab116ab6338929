import { type ReactNode, useId } from 'react';

/** A card of settings. In a wide window its heading stands to the left of its fields. */
export function Section({
  title,
  description,
  children,
}: {
  title: string;
  description: ReactNode;
  children: ReactNode;
}) {
  const titleId = useId();
  return (
    <section
      aria-labelledby={titleId}
      className="grid grid-cols-1 gap-x-10 gap-y-3 rounded-xl border bg-surface p-4 shadow-card xl:grid-cols-[15rem_minmax(0,1fr)] xl:p-5"
    >
      <div>
        <h2 id={titleId} className="font-semibold">
          {title}
        </h2>
        <p className="mt-0.5 text-muted text-xs">{description}</p>
      </div>
      <div className="grid grid-cols-6 content-start gap-x-3 gap-y-4">{children}</div>
    </section>
  );
}
