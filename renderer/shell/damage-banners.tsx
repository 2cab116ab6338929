import { DATABASE_LABELS, type Damage, type DatabaseName } from '../../proxy-core/contract/backups';
import { formatDateTime } from '../../proxy-core/contract/format';
import { useBackups, useRestore } from '../api/backups';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

const MEANWHILE: Record<DatabaseName, string> = {
  config: 'The app has started with an empty one.',
  ledger: 'The relay goes on with a new one, so totals and budgets lack what came before.',
};

export function DamageBanners() {
  return useBackups().data?.data.map(
    ({ database, damage }) => damage && <DamageBanner key={database} database={database} damage={damage} />,
  );
}

function DamageBanner({ database, damage: { offered, path } }: { database: DatabaseName; damage: Damage }) {
  const { restore, restoring } = useRestore(database);
  const dismiss = useAction('status', () => api.delete(`/v1/backups/damage/${database}`));
  const action = (
    <>
      <Button disabled={restoring !== null} onClick={() => dismiss.mutate()}>
        Keep the new one
      </Button>
      {offered && (
        <Button variant="primary" busy={restoring !== null} onClick={() => restore(offered)}>
          Restore
        </Button>
      )}
    </>
  );
  return (
    <Notice tone="bad" title={`The ${DATABASE_LABELS[database]} was damaged`} action={action}>
      {MEANWHILE[database]}{' '}
      {offered ? `The newest backup is of ${formatDateTime(offered.ts_ms)}.` : 'It has no backup.'} The damaged file is
      kept as <code>{path}</code>.
    </Notice>
  );
}
