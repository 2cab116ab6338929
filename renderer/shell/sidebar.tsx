import clsx from 'clsx';
import { Link, useLocation } from 'wouter';
import type { CoreStatus } from '../../proxy-core/contract/live';
import { useConnectionLost } from '../api/live';
import { useStatus } from '../api/queries';
import { Dot } from '../ui/badge';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy';
import type { Tone } from '../ui/tone';
import { Brand } from './brand';
import { NAV_GROUPS, SCREENS } from './screens';

export function Sidebar() {
  const [location] = useLocation();
  return (
    <header className="flex w-48 shrink-0 flex-col px-2 pt-5 pb-2">
      <Button
        onClick={() => document.querySelector('main')?.focus()}
        className="fixed! top-4 left-3 z-50 not-focus:-translate-y-16"
      >
        Skip to content
      </Button>
      <div className="px-2.5 pt-1 pb-3">
        <Brand />
      </div>
      <nav aria-label="Screens" className="min-h-0 flex-1 space-y-3 overflow-y-auto py-1">
        {NAV_GROUPS.map((group) => (
          <ul key={group} aria-label={group} className="space-y-px not-first:border-t not-first:pt-3">
            {SCREENS.filter((screen) => screen.group === group).map(({ path, label, icon: Icon }) => {
              const current = `${location}/`.startsWith(`${path}/`);
              return (
                <li key={path}>
                  <Link
                    href={path}
                    aria-current={current ? 'page' : undefined}
                    className={clsx(
                      'flex h-7.5 items-center gap-2.5 rounded-md px-2.5 font-medium -outline-offset-2',
                      current
                        ? 'bg-surface shadow-card inset-ring inset-ring-line dark:bg-hover'
                        : 'text-muted hover:bg-hover hover:text-ink',
                    )}
                  >
                    <Icon aria-hidden className={clsx('size-4', current && 'text-accent')} />
                    {label}
                  </Link>
                </li>
              );
            })}
          </ul>
        ))}
      </nav>
      <Address />
    </header>
  );
}

function stateOf(status: CoreStatus | undefined, lost: boolean): [Tone, string] {
  if (lost) return ['bad', 'Not connected'];
  if (!status) return ['neutral', 'Connecting'];
  if (status.listen_error) return ['bad', 'Address problem'];
  return ['good', status.running > 0 ? `${status.running} running` : 'Listening'];
}

function Address() {
  const { data: status } = useStatus();
  const [tone, state] = stateOf(status, useConnectionLost());
  return (
    <section
      aria-label="Address"
      className="relative flex h-13 shrink-0 items-center rounded-lg border bg-page pr-1 pl-2.5"
    >
      <div className="min-w-0 flex-1 text-xs">
        <p className="flex items-center gap-1.5 font-medium tabular-nums">
          <Dot tone={tone} />
          {state}
        </p>
        <p title={status?.base_url} className="h-4.25 truncate text-muted">
          {status?.base_url.replace('http://', '')}
        </p>
      </div>
      {status && <CopyButton text={status.base_url} label="base URL" />}
    </section>
  );
}
