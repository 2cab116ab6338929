import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf, plural } from '../../proxy-core/contract/format';
import type { BudgetStatus } from '../../proxy-core/contract/live';
import { useApi, useConfig } from '../api/queries';
import { unpricedModels } from '../backends/prices';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { LockedBy } from '../ui/field';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Facts } from '../ui/stat';
import { Loaded } from '../ui/states';
import { BudgetEditor } from './budget-editor';
import { BudgetMeter } from './budget-meter';
import { type Holder, holdersIn } from './holders';

const RULES: [string, string][] = [
  ['At 80% and 100%', 'You get a notification.'],
  ['When used up', 'Paid models are refused with 429, or take a free fallback. Free local models keep working.'],
  ['While requests run', 'An estimate of each one’s cost is held. One that ends without usage counts at that amount.'],
  ['Overshoot', 'At most one request, plus whatever running requests cost beyond what was held for them.'],
];

export default function BudgetsScreen() {
  const config = useConfig();
  const statuses = useApi<{ data: BudgetStatus[] }>(['config', 'usage', 'running'], '/v1/usage/budgets');
  return (
    <Page title="Budgets" description="Daily or monthly spending limits, for each backend and each key.">
      <Loaded query={config}>
        {(view) => <Loaded query={statuses}>{({ data }) => <Budgets config={view} statuses={data} />}</Loaded>}
      </Loaded>
    </Page>
  );
}

function Budgets({ config, statuses }: { config: ConfigView; statuses: BudgetStatus[] }) {
  const [editingPath, setEditingPath] = useState<string>();
  const holders = holdersIn(config, statuses);
  const editing = holders.find(({ path }) => path === editingPath);
  const inScope = (wanted: Holder['scope']) => holders.filter(({ scope }) => scope === wanted);
  return (
    <>
      <UnpricedModels config={config} />
      <Holders title="Backends" holders={inScope('backend')} onEdit={setEditingPath}>
        No backends yet.{' '}
        <Link href="/backends" className="link">
          Add one
        </Link>{' '}
        to limit what it may cost.
      </Holders>
      <Holders title="Keys" holders={inScope('user')} onEdit={setEditingPath}>
        No keys yet.{' '}
        <Link href="/users" className="link">
          Create one
        </Link>{' '}
        to limit what a person or a tool may spend.
      </Holders>
      <Card title="How budgets work">
        <Facts facts={RULES} />
      </Card>
      {editing && <BudgetEditor holder={editing} onClose={() => setEditingPath(undefined)} />}
    </>
  );
}

interface HoldersProps {
  title: string;
  holders: Holder[];
  onEdit(path: string): void;
  /** Shown when there are none. */
  children: ReactNode;
}

function Holders({ title, holders, onEdit, children }: HoldersProps) {
  return (
    <Card flush title={title}>
      {holders.length === 0 && <p className="border-t p-4 text-muted">{children}</p>}
      <ul>
        {holders.map(({ path, label, budget, status, lock }) => (
          <li
            key={path}
            className="grid h-13 grid-cols-[minmax(0,1fr)_minmax(0,3fr)_5.5rem] items-center gap-4 border-t px-4"
          >
            <span className="truncate font-medium">{label}</span>
            {status ? (
              <BudgetMeter status={status} />
            ) : lock ? (
              <LockedBy variable={lock} />
            ) : (
              <span className="text-muted">No limit</span>
            )}
            <Button
              size="sm"
              disabled={Boolean(lock)}
              aria-label={`${budget ? 'Change' : 'Set'} budget for ${label}`}
              onClick={() => onEdit(path)}
            >
              {budget ? 'Change' : 'Set budget'}
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** A budget cannot count what has no price, so the relay refuses those cloud models. */
function UnpricedModels({ config }: { config: ConfigView }) {
  const anyKeyHasBudget = config.users.some((user) => user.budget);
  const affected = config.backends
    .filter((backend) => backend.budget || anyKeyHasBudget)
    .map((backend) => ({ backend, count: unpricedModels(config, backend).length }))
    .filter(({ count }) => count > 0);
  if (affected.length === 0) return null;
  return (
    <Notice tone="warn" title="Under a budget, a cloud model without a price is refused">
      {affected.map(({ backend, count }) => (
        <p key={backend.id}>
          {nameOf(backend)} has {plural(count, 'unpriced model')}.{' '}
          <Link href={`/backends/${backend.id}/models`} className="link">
            Set prices
          </Link>
        </p>
      ))}
    </Notice>
  );
}
