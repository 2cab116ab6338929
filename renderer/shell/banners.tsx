import { useState } from 'react';
import { Link } from 'wouter';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf, plural } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { backendPath } from '../api/config';
import { useConnectionLost } from '../api/live';
import { useAction, useConfig, useStatus } from '../api/queries';
import { NumberInput } from '../forms/number-input';
import { Button, buttonClass } from '../ui/button';
import { LockedBy } from '../ui/field';
import { Notice } from '../ui/notice';
import { DamageBanners } from './damage-banners';

/** Troubles that concern every screen. They stand below it, so that nothing moves when one comes or goes. */
export function Banners() {
  const { data: status } = useStatus();
  const { data: config } = useConfig();
  const lost = useConnectionLost();
  const [droppedSeen, setDroppedSeen] = useState(0);
  const locked = config?.backends.filter((backend) => backend.key_locked) ?? [];
  const dropped = status?.dropped_rows ?? 0;
  return (
    <aside aria-label="Problems" className="grid shrink-0 grid-cols-1 gap-1.5 border-t p-1.5 empty:hidden">
      {status?.demo && (
        <Notice tone="accent">
          <strong className="font-semibold">This is a demo.</strong> The engines, traffic and prices are made up, and
          nothing is kept when you quit.
        </Notice>
      )}
      {lost && (
        <Notice tone="bad" title="Tandem Dash is not answering">
          What you see may be out of date. This page reconnects by itself.
        </Notice>
      )}
      {!lost && status?.listen_error && config && (
        <PortProblem problem={status.listen_error} settings={config.settings} />
      )}
      {!lost && Boolean(status?.damaged_databases) && <DamageBanners />}
      {!lost && locked.length > 0 && <LockedKeys backends={locked} />}
      {dropped > droppedSeen && (
        <Notice
          tone="warn"
          title={`${plural(dropped, 'request')} could not be recorded`}
          action={<Button onClick={() => setDroppedSeen(dropped)}>Dismiss</Button>}
        >
          The ledger could not be written, so totals are too low. Check the free space on the data folder’s disk.
        </Notice>
      )}
    </aside>
  );
}

function PortProblem({ problem, settings }: { problem: string; settings: ConfigView['settings'] }) {
  const [port, setPort] = useState<number | null>(settings.port + 1);
  const move = useAction(['config', 'status'], () =>
    api.patch('/v1/config/settings', { port, base_version: settings.version }),
  );
  const action = settings.locks.port ? (
    <LockedBy variable={settings.locks.port} />
  ) : (
    <form
      className="flex gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        move.mutate();
      }}
    >
      <NumberInput
        aria-label="New port"
        required
        pattern="\d{1,5}"
        value={port}
        onChange={setPort}
        className="max-w-18 tabular-nums"
      />
      <Button type="submit" busy={move.isPending}>
        Use this port
      </Button>
    </form>
  );
  return (
    <Notice tone="bad" title="The address could not be opened" action={action}>
      {problem}
    </Notice>
  );
}

function LockedKeys({ backends }: { backends: BackendView[] }) {
  // Testing a locked backend makes the core look for the master key again.
  const unlock = useAction('config', () => Promise.all(backends.map(({ id }) => api.post(`${backendPath(id)}/test`))));
  const action = (
    <>
      <Link href={`/backends/${backends[0]?.id}`} className={buttonClass()}>
        Type the key
      </Link>
      <Button busy={unlock.isPending} onClick={() => unlock.mutate()}>
        Try again
      </Button>
    </>
  );
  return (
    <Notice tone="warn" title={`Locked: ${backends.map(nameOf).join(', ')}`} action={action}>
      The master key is out of reach. Unlock the keychain or restore secrets.key; nothing is lost.
    </Notice>
  );
}
