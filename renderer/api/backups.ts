import {
  type Backup,
  type BackupsView,
  DATABASE_LABELS,
  type DatabaseName,
  RESTORE_EFFECTS,
} from '../../proxy-core/contract/backups';
import { formatDateTime } from '../../proxy-core/contract/format';
import { confirm } from '../ui/confirm';
import { toast } from '../ui/toast';
import { api } from './client';
import { useAction, useApi } from './queries';

export const useBackups = () => useApi<BackupsView>('status', '/v1/backups');

/** Asks first. */
export function useRestore(database: DatabaseName) {
  const label = DATABASE_LABELS[database];
  const action = useAction(['status', 'config', 'usage', 'journal'], async ({ name }: Backup) => {
    await api.post('/v1/backups/restore', { name });
    toast.success(`The ${label} is restored`);
  });
  async function restore(backup: Backup): Promise<void> {
    const agreed = await confirm({
      title: `Restore the ${label} of ${formatDateTime(backup.ts_ms)}?`,
      body: `${RESTORE_EFFECTS[database]} The ${label} in use now is kept among the backups.`,
      action: 'Restore',
      danger: false,
    });
    if (agreed) action.mutate(backup);
  }
  return { restore, restoring: action.isPending ? action.variables : null };
}
