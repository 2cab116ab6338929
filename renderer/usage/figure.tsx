/** A table's figure. Words that stand in for one are muted, and `gaps` says what a sum leaves out. */
export function Figure({ text, gaps }: { text: string; gaps?: string }) {
  return (
    <>
      <span className={/\d/.test(text) ? undefined : 'text-muted'}>{text}</span>
      {gaps && (
        <span title={`Leaves out ${gaps}`} className="block truncate text-[0.6875rem] text-muted leading-3">
          {gaps}
        </span>
      )}
    </>
  );
}
