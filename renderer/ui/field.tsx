import clsx from 'clsx';
import { ChevronDown, Lock, Search } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';

interface ControlProps {
  id?: string;
  disabled?: boolean;
  'aria-invalid'?: boolean;
  'aria-describedby'?: string;
  'aria-labelledby'?: string;
}

const FieldContext = createContext<ControlProps>({});

/** What ties a control to the label, message and lock of the field around it. */
export const useFieldControl = (): ControlProps => use(FieldContext);

export interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string | undefined;
  /** The variable or flag that sets the value. */
  lock?: string | null | undefined;
  /** Puts the control to the right of the label, as suits a switch. */
  inline?: boolean;
  /** The label is for screen readers alone. */
  unlabelled?: boolean;
  className?: string;
}

export function Field({
  label,
  hint,
  error,
  lock,
  inline,
  unlabelled,
  className,
  children,
}: FieldProps & { children: ReactNode }) {
  const id = useId();
  const control = {
    id,
    disabled: Boolean(lock),
    'aria-invalid': Boolean(error),
    'aria-labelledby': `${id}-label`,
    'aria-describedby': `${id}-note`,
  };
  return (
    <div
      className={clsx('grid min-w-0 content-start gap-x-6', inline ? 'grid-cols-[1fr_auto]' : 'grid-cols-1', className)}
    >
      <label
        id={`${id}-label`}
        htmlFor={id}
        className={unlabelled ? 'sr-only' : clsx('justify-self-start font-medium', !inline && 'mb-1')}
      >
        {label}
      </label>
      <div className={clsx(inline && 'row-span-2 self-center')}>
        <FieldContext value={control}>{children}</FieldContext>
      </div>
      <div id={`${id}-note`} className={clsx('text-muted text-xs empty:hidden', !inline && 'mt-1')}>
        {error ? (
          <span role="alert" className="text-bad">
            {error}
          </span>
        ) : lock ? (
          <LockedBy variable={lock} />
        ) : (
          hint
        )}
      </div>
    </div>
  );
}

export function LockedBy({ variable }: { variable: string }) {
  return (
    <span className="text-muted text-xs [overflow-wrap:anywhere]">
      <Lock aria-hidden className="-mt-0.5 mr-1 inline size-3" />
      Set by <code className="text-[0.6875rem]">{variable}</code>
    </span>
  );
}

const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink placeholder:text-faint focus-visible:-outline-offset-1 disabled:cursor-not-allowed disabled:border-line disabled:bg-sunken disabled:text-muted aria-invalid:border-bad aria-invalid:outline-bad';

const MOST_SUGGESTIONS = 100;

/** A fleet can offer thousands of ids, and drawing them all would slow each keystroke. */
function fitting(suggestions: string[], typed: string): string[] {
  const wanted = typed.trim().toLowerCase();
  return [...new Set(suggestions.filter((text) => text.toLowerCase().includes(wanted)))].slice(0, MOST_SUGGESTIONS);
}

export function Input({ className, suggestions, ...props }: ComponentProps<'input'> & { suggestions?: string[] }) {
  const control = useFieldControl();
  const listId = useId();
  return (
    <>
      <input
        autoComplete="off"
        spellCheck={false}
        list={suggestions && listId}
        {...control}
        {...props}
        className={clsx(CONTROL, 'h-8', className)}
      />
      {suggestions && (
        <datalist id={listId}>
          {fitting(suggestions, String(props.value ?? '')).map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  const control = useFieldControl();
  return (
    <textarea
      rows={3}
      spellCheck={false}
      {...control}
      {...props}
      className={clsx(CONTROL, 'block py-1.5', className)}
    />
  );
}

/** The platform's own select; give it `<option>` children. `className` sizes the whole. */
export function Select({ className, ...props }: ComponentProps<'select'>) {
  return (
    <div className={clsx('relative min-w-0', className)}>
      <select {...useFieldControl()} {...props} className={clsx(CONTROL, 'h-8 appearance-none truncate pr-7')} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted" />
    </div>
  );
}

/** The options of a select: plain values, or each value's label. */
export function Options({ of }: { of: readonly string[] | Record<string, string> }) {
  const entries = Array.isArray(of) ? of.map((value) => [value, value]) : Object.entries(of);
  return entries.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function SearchInput({ label, className, ...props }: ComponentProps<'input'> & { label: string }) {
  return (
    <div className={clsx('relative', className)}>
      <Search aria-hidden className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <Input type="search" aria-label={label} placeholder={label} className="pl-8" {...props} />
    </div>
  );
}
