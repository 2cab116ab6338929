import type { Budget } from '../../proxy-core/contract/config';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import type { BudgetStatus } from '../../proxy-core/contract/live';
import { backendPath, userPath } from '../api/config';

/** A backend or a key: whatever can have a budget. */
export interface Holder extends Pick<BudgetStatus, 'scope' | 'id' | 'label'> {
  path: string;
  version: number;
  budget: Budget | null;
  lock: string | null | undefined;
  status: BudgetStatus | undefined;
}

export function holdersIn({ backends, users }: ConfigView, statuses: BudgetStatus[]): Holder[] {
  return [
    ...backends.map((backend) => ({
      ...backend,
      scope: 'backend' as const,
      label: nameOf(backend),
      path: backendPath(backend.id),
      lock: backend.locks.budget,
    })),
    ...users.map((user) => ({ ...user, scope: 'user' as const, path: userPath(user.id), lock: user.variable })),
  ].map((holder) => ({
    ...holder,
    status: statuses.find(({ scope, id }) => scope === holder.scope && id === holder.id),
  }));
}
