import { useState } from 'react';
import { type BackupReason, DATABASE_LABELS, type DatabaseBackups } from '../../proxy-core/contract/backups';
import { formatDateTime, formatFileSize } from '../../proxy-core/contract/format';
import { useBackups, useRestore } from '../api/backups';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field, Select } from '../ui/field';
import { Section } from '../ui/section';
import { toast } from '../ui/toast';

const REASONS: Record<BackupReason, string> = {
  weekly: 'weekly',
  manual: 'made by hand',
  upgrade: 'before an update',
  replaced: 'before a restore',
};

export function BackupsSection() {
  const databases = useBackups().data?.data ?? [];
  const backUp = useAction('status', async () => {
    await api.post('/v1/backups');
    toast.success('Backed up');
  });
  return (
    <Section title="Backups" description="Made every week; the last eight are kept. They do not hold the master key.">
      {databases.map((backups) => (
        <BackupChoice key={backups.database} {...backups} />
      ))}
      <div className="col-span-full flex items-center gap-2">
        <p className="min-w-0 flex-1 text-muted text-xs [overflow-wrap:anywhere]">
          Kept in {[...new Set(databases.map(({ folder }) => folder))].join(' and ') || '…'}
        </p>
        <Button busy={backUp.isPending} onClick={() => backUp.mutate()}>
          Back up now
        </Button>
      </div>
    </Section>
  );
}

function BackupChoice({ database, backups, problem }: DatabaseBackups) {
  const [chosenName, choose] = useState('');
  const { restore, restoring } = useRestore(database);
  const chosen = backups.find(({ name }) => name === chosenName) ?? backups[0];
  const label = DATABASE_LABELS[database];
  return (
    <div className="col-span-full">
      <Field label={`Backups of the ${label}`} error={problem ? `The last backup failed. ${problem}` : undefined}>
        <div className="grid grid-cols-[minmax(0,1fr)_auto] gap-2">
          <Select value={chosen?.name ?? ''} disabled={!chosen} onChange={(event) => choose(event.target.value)}>
            {!chosen && <option value="">None yet</option>}
            {backups.map(({ name, ts_ms, reason, bytes }) => (
              <option key={name} value={name}>
                {formatDateTime(ts_ms)} · {REASONS[reason]} · {formatFileSize(bytes)}
              </option>
            ))}
          </Select>
          <Button
            aria-label={`Restore the ${label}`}
            disabled={!chosen}
            busy={restoring !== null}
            onClick={() => chosen && restore(chosen)}
          >
            Restore
          </Button>
        </div>
      </Field>
    </div>
  );
}
