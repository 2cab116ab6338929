import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import { changeModels } from '../api/model-changes';
import { useAction } from '../api/queries';
import { Health } from '../backends/health';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Card } from '../ui/card';
import { confirm } from '../ui/confirm';
import { LockedBy } from '../ui/field';
import { Notice } from '../ui/notice';
import { PoolEditor } from './pool-editor';
import { moveInto, type Pool, poolsIn, possiblePools } from './pools';

const NEW_POOL: Pool = { id: '', members: [] };

export function PoolsCard({ config }: { config: ConfigView }) {
  const [editingId, setEditingId] = useState<string>();
  const pools = poolsIn(config);
  const editing = [NEW_POOL, ...pools].find(({ id }) => id === editingId);
  const add = (
    <Button icon={Plus} disabled={config.backends.length === 0} onClick={() => setEditingId(NEW_POOL.id)}>
      New pool
    </Button>
  );
  return (
    <Card
      flush
      title="Pools"
      description="One model id over several backends. Each conversation stays on one, where its prompt is cached."
      actions={add}
    >
      <Offer pools={possiblePools(config)} />
      <ul>
        {pools.map((pool) => (
          <PoolRow key={pool.id} pool={pool} onEdit={() => setEditingId(pool.id)} />
        ))}
      </ul>
      {editing && <PoolEditor config={config} pool={editing} onClose={() => setEditingId(undefined)} />}
    </Card>
  );
}

function Offer({ pools }: { pools: Pool[] }) {
  const accept = useAction('config', () => changeModels(pools.flatMap(({ id, members }) => moveInto(id, members))));
  if (pools.length === 0) return null;
  const action = (
    <Button busy={accept.isPending} onClick={() => accept.mutate()}>
      Pool them
    </Button>
  );
  const places = pools.map(({ id, members }) => `${id} (${members.map(({ backend }) => nameOf(backend)).join(', ')})`);
  return (
    <Notice tone="accent" title="Several of your engines serve the same id" action={action} className="mx-4 mb-3">
      <p className="line-clamp-2">{places.join('; ')}</p>
    </Notice>
  );
}

function PoolRow({ pool: { id, members }, onEdit }: { pool: Pool; onEdit(): void }) {
  const lock = members.find(({ model }) => model.locks.pool)?.model.locks.pool;
  const remove = useAction('config', () => changeModels(moveInto(null, members)));
  const askAndRemove = async () => {
    const body = 'Its models stay, under their own ids. Clients that ask for the pool’s id may be refused.';
    if (await confirm({ title: `Delete the pool ${id}?`, body, action: 'Delete' })) remove.mutate();
  };
  return (
    <li aria-label={`Pool ${id}`} className="flex items-start gap-4 border-t px-4 py-2.5">
      <div className="w-1/4 shrink-0 py-1">
        <p title={id} className="truncate font-medium">
          {id}
        </p>
        {lock && <LockedBy variable={lock} />}
      </div>
      <ul className="min-w-0 flex-1">
        {members.map(({ backend, model, reference }) => (
          <li key={reference} className="flex h-7 items-center gap-3">
            <span title={reference} className="flex-1 truncate">
              {nameOf(backend)} <span className="text-muted">{model.id}</span>
            </span>
            <span className="w-24 shrink-0">
              {model.enabled ? <Health health={backend.health} /> : <Badge>Model off</Badge>}
            </span>
          </li>
        ))}
      </ul>
      <div className="flex">
        <IconButton label="Edit pool" icon={Pencil} onClick={onEdit} />
        <IconButton
          label="Delete pool"
          icon={Trash2}
          disabled={Boolean(lock)}
          busy={remove.isPending}
          onClick={askAndRemove}
        />
      </div>
    </li>
  );
}
