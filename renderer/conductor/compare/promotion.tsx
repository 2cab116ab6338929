import { Link } from 'wouter';
import type { CompareRow } from '../../../proxy-core/contract/conductor';
import { nameOf } from '../../../proxy-core/contract/format';
import { resolveFeatures } from '../../../proxy-core/contract/switches';
import { api, withQuery } from '../../api/client';
import { kindIn } from '../../api/config';
import { useAction, useConfig } from '../../api/queries';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { toast } from '../../ui/toast';
import { useGuardTitle, useOverview } from '../api';
import { GROUP_TITLES } from '../groups';

type PromotionProps = Pick<CompareRow, 'backend' | 'guard' | 'promoted' | 'promotable'> & { days: string };

/** One click promotes a guard on a backend, and one more undoes it. */
export function Promotion({ backend, guard, promoted, promotable, days }: PromotionProps) {
  const path = `/v1/conductor/promotions/${backend}/${guard}`;
  const change = useAction('conductor', async () => {
    if (promoted) return api.delete(path).then(() => toast.success(`Undid the promotion on ${backend}`));
    await api.put(withQuery(path, { days }), {});
    toast.success(`Promoted on ${backend}`);
  });

  if (!promoted && !promotable) return null;
  return (
    <Button
      size="sm"
      variant={promoted ? 'secondary' : 'primary'}
      busy={change.isPending}
      onClick={() => change.mutate()}
    >
      {promoted ? 'Demote' : 'Promote'}
    </Button>
  );
}

/** A promotion lifts the guard's own switch and no other. This names the one that still keeps the guard from acting. */
export function HeldBack({ backend: id, guard }: Pick<CompareRow, 'backend' | 'guard'>) {
  const config = useConfig().data;
  const group = useOverview().data?.guards.find((one) => one.id === guard)?.group;
  const title = useGuardTitle()(guard);
  const backend = config?.backends.find((one) => one.id === id);
  if (!config || !backend) return null;

  const { cloud } = kindIn(config, backend.kind);
  const hold = (condition: string, tab: string, link: string) => (
    <Notice
      tone="warn"
      action={
        <Link href={`/backends/${id}/${tab}`} className="link">
          {link}
        </Link>
      }
    >
      {title} is promoted on {nameOf(backend)}, and acts once {condition}.
    </Notice>
  );
  if (backend.harness !== 'on') return hold('the backend’s mode is On', 'conductor', 'Set the mode');
  if (!group || backend.model_rows.some(({ features }) => resolveFeatures('on', cloud, features)[group] === 'on'))
    return null;
  return hold(`a model’s ${GROUP_TITLES[group]} switch is On`, 'models', 'Open its models');
}
