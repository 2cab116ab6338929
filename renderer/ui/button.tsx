import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card hover:brightness-110',
  secondary: 'border border-line-strong bg-surface text-ink shadow-card hover:bg-sunken',
  ghost: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'bg-bad text-on-accent shadow-card hover:brightness-110',
};
const SIZES = { sm: 'h-7 px-2.5 text-xs', md: 'h-8 px-3', icon: 'size-7' };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For links that look like buttons. */
export function buttonClass({ variant = 'secondary', size = 'md' }: Look = {}): string {
  return clsx(
    'inline-flex shrink-0 cursor-pointer items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap',
    'disabled:pointer-events-none disabled:opacity-45',
    VARIANTS[variant],
    SIZES[size],
  );
}

interface ButtonProps extends ComponentProps<'button'>, Look {
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, while the button keeps its width and the focus. */
  busy?: boolean;
}

export function Button({ variant, size, icon: Icon, busy, className, children, onClick, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(buttonClass({ variant, size }), 'relative', className)}
      {...props}
    >
      {busy && <LoaderCircle aria-hidden className="absolute size-4 animate-spin" />}
      <span className={clsx('inline-flex items-center gap-1.5', busy && 'opacity-0')}>
        {Icon && <Icon aria-hidden className="size-3.5" />}
        {children}
      </span>
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button variant="ghost" size="icon" aria-label={label} title={label} {...props} />;
}
