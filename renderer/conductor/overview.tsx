import { Server } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { formatCount, nameOf, plural } from '../../proxy-core/contract/format';
import type { JournalRow } from '../../proxy-core/contract/journal';
import type { Page } from '../../proxy-core/contract/ledger';
import { withQuery } from '../api/client';
import { kindIn } from '../api/config';
import { useApi, useConfig } from '../api/queries';
import { buttonClass } from '../ui/button';
import { Card } from '../ui/card';
import { LockedBy } from '../ui/field';
import { Notice } from '../ui/notice';
import { Stat, StatGrid } from '../ui/stat';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { JOURNAL, useOverview } from './api';
import { extraAmount, extraVolume } from './groups';
import { useJournalColumns } from './journal/columns';
import { DecisionDrawer } from './journal/decision';
import { NoRows } from './journal/journal';
import { BackendMode, MODE_MEANINGS } from './mode';

const LATEST = withQuery(JOURNAL, { kind: 'monitor', limit: 6 });

export function Overview() {
  const totals = useOverview().data?.totals;
  return (
    <>
      <StatGrid className="grid-cols-4">
        <Stat
          label="Turns in 24 hours"
          value={totals && formatCount(totals.turns)}
          note={totals && `in ${plural(totals.sessions, 'session')}`}
        />
        <Stat
          label="Turns rescued"
          value={totals && formatCount(totals.rescued)}
          note={totals && `${plural(totals.acts, 'act')}, ${formatCount(totals.gave_up)} given up`}
        />
        <Stat label="Seen in shadow" value={totals && formatCount(totals.shadowed)} note="journaled only" />
        <Stat label="Extra requests" value={totals && extraAmount(totals)} note={totals && extraVolume(totals)} />
      </StatGrid>
      {totals && totals.faults > 0 && (
        <Notice tone="warn" title={`The conductor failed on ${plural(totals.faults, 'turn')}`}>
          It stood aside each time. The journal has the errors.
        </Notice>
      )}
      <Card flush title="Backends" description="Start with shadow, read the journal, then switch it on.">
        <Loaded query={useConfig()}>{(config) => <Backends config={config} />}</Loaded>
      </Card>
      <Latest />
    </>
  );
}

function Backends({ config }: { config: ConfigView }) {
  if (config.backends.length === 0) {
    const add = (
      <Link href="/backends" className={buttonClass({ variant: 'primary' })}>
        Go to Backends
      </Link>
    );
    return (
      <Empty icon={Server} title="No backends" action={add}>
        The conductor is switched on for each backend, so add one first.
      </Empty>
    );
  }
  return (
    <ul>
      {config.backends.map((backend) => (
        <li key={backend.id} className="flex items-center gap-4 border-t px-4 py-2">
          <div className="min-w-0 flex-1 truncate">
            <Link href={`/backends/${backend.id}/conductor`} className="link">
              {nameOf(backend)}
            </Link>
            <p className="truncate text-muted text-xs">{MODE_MEANINGS[backend.harness]}</p>
          </div>
          {backend.locks.harness && <LockedBy variable={backend.locks.harness} />}
          <BackendMode backend={backend} kind={kindIn(config, backend.kind)} />
        </li>
      ))}
    </ul>
  );
}

function Latest() {
  const [opened, setOpened] = useState<JournalRow>();
  const columns = useJournalColumns();
  const all = (
    <Link href="/conductor/journal" className={buttonClass({ size: 'sm' })}>
      Open the journal
    </Link>
  );
  return (
    <Card flush title="Latest decisions" actions={all}>
      <Loaded query={useApi<Page<JournalRow>>('journal', LATEST)}>
        {({ data }) => (
          <Table<JournalRow>
            label="Latest decisions"
            columns={columns}
            rows={data}
            rowKey={(row) => row.id}
            onOpen={setOpened}
            empty={<NoRows filtered={false} />}
          />
        )}
      </Loaded>
      {opened && <DecisionDrawer row={opened} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}
