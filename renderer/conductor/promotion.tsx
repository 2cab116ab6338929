import type { CompareRow } from '../../proxy-core/contract/conductor';
import { resolveFeatures } from '../../proxy-core/contract/switches';
import { api, withQuery } from '../api/client';
import { kindIn } from '../api/config';
import { useAction, useConfig } from '../api/queries';
import { Button } from '../ui/button';
import { toast } from '../ui/toast';
import { useOverview } from './api';
import { GROUP_TITLES } from './groups';

type PromotionProps = Pick<CompareRow, 'backend' | 'guard' | 'promoted' | 'promotable'> & { days: string };

/** One click promotes a guard on a backend, and one more undoes it. */
export function Promotion({ backend, guard, promoted, promotable, days }: PromotionProps) {
  const config = useConfig().data;
  const info = useOverview().data?.guards.find(({ id }) => id === guard);
  const path = `/v1/conductor/promotions/${backend}/${guard}`;

  /** A promotion lifts the guard's own switch, and no other. */
  const stillInTheWay = (): string | undefined => {
    const saved = config?.backends.find(({ id }) => id === backend);
    if (!config || !saved || !info) return;
    if (saved.harness !== 'on') return 'the backend’s mode is On';
    const groups = resolveFeatures('on', kindIn(config, saved.kind).cloud);
    if (groups[info.group] !== 'on') return `a model’s ${GROUP_TITLES[info.group]} switch is On`;
  };
  const change = useAction('conductor', async () => {
    if (promoted) return api.delete(path).then(() => toast.success(`Undid the promotion on ${backend}`));
    await api.put(withQuery(path, { days }), {});
    const condition = stillInTheWay();
    if (condition) toast.warn(`Promoted on ${backend}. It acts once ${condition}.`);
    else toast.success(`Promoted on ${backend}`);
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
