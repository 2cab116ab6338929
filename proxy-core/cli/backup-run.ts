import { basename, join } from 'node:path';
import { type BackupsView, RESTORE_EFFECTS } from '../contract/backups';
import { formatDateTime, formatFileSize } from '../contract/format';
import type { StartFlags } from '../contract/start';
import { type Api, ownerApi } from './api';
import { table } from './table';

export async function backUp(flags: StartFlags): Promise<void> {
  const { data } = await ask(flags, 'POST', '/v1/backups');
  for (const { folder, backups } of data) {
    console.log(`Saved ${join(folder, backups.find(({ reason }) => reason === 'manual')?.name ?? '')}`);
  }
}

export async function restore(given: string | undefined, flags: StartFlags): Promise<void> {
  if (given === undefined) return console.log(describe(await ask(flags, 'GET', '/v1/backups')));
  const name = basename(given);
  const { data } = await ask(flags, 'POST', '/v1/backups/restore', { name });
  const restored = data.find(({ backups }) => backups.some((backup) => backup.name === name));
  console.log(`Restored ${name}. ${restored ? RESTORE_EFFECTS[restored.database] : ''}`);
}

function describe({ data }: BackupsView): string {
  const rows = data.flatMap(({ backups, damage }) =>
    backups.map(({ name, ts_ms, bytes }) => {
      const note = name === damage?.offered?.name ? 'the newest from before the damage' : '';
      return [name, formatDateTime(ts_ms), formatFileSize(bytes), note];
    }),
  );
  return rows.length > 0 ? `${table(rows)}\n\nRestore one with: tandem-dash restore <name>` : 'There are no backups.';
}

async function ask(flags: StartFlags, method: string, path: string, json?: object): Promise<BackupsView> {
  const use = (api: Api) => api.call<BackupsView>(method, path, json);
  // A database that is named outright need not be the owner's.
  const owner = (flags.configDb ?? flags.usageLedger) ? null : await ownerApi(flags);
  return owner ? use(owner) : (await import('./backup-alone')).withBackupRoutes(flags, use);
}
