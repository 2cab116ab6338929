import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Choice } from './segmented';

const BAR = 'flex shrink-0 gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]';
const TAB =
  'flex h-9 cursor-pointer items-center whitespace-nowrap border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink';

interface TabsProps<Value extends string> {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
  options: readonly Choice<Value>[];
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, value, onChange, options, children }: TabsProps<Value>) {
  return (
    <Radix.Root value={value} onValueChange={(chosen) => onChange(chosen as Value)} className="grid grid-cols-1 gap-3">
      <Radix.List aria-label={label} className={BAR}>
        {options.map((option) => (
          <Radix.Trigger key={option.value} value={option.value} disabled={option.disabled} className={TAB}>
            {option.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} tabIndex={-1} className="outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

const PILLS = {
  bar: '-mt-1 flex shrink-0 gap-1 overflow-x-auto',
  tab: 'flex h-7 items-center whitespace-nowrap rounded-md px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current=page]:bg-accent-soft aria-[current=page]:text-accent',
};

interface NavTabsProps {
  label: string;
  links: readonly { href: string; label: string }[];
  /** For a second row, below the screen's own tabs. */
  pills?: boolean;
}

/** Tabs that are the routes of a screen. */
export function NavTabs({ label, links, pills }: NavTabsProps) {
  const [location] = useLocation();
  const current = links.findLast(({ href }) => location === href || location.startsWith(`${href}/`));
  const { bar, tab } = pills ? PILLS : { bar: BAR, tab: TAB };
  return (
    <nav aria-label={label} className={bar}>
      {links.map((link) => (
        <Link key={link.href} href={link.href} aria-current={link === current ? 'page' : undefined} className={tab}>
          {link.label}
        </Link>
      ))}
    </nav>
  );
}
