import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { backupRoutes } from '../admin/backup-routes';
import { apiError } from '../admin/errors';
import { claimDataDir } from '../config/owner';
import { readStartup } from '../config/startup';
import { type BackupsView, RESTORE_EFFECTS } from '../contract/backups';
import { formatDateTime, formatFileSize } from '../contract/format';
import { StartError, type StartFlags } from '../contract/start';
import { openStores } from '../recovery/stores';
import { bodyOf, withApi } from './owner-api';
import { table } from './table';

export async function backUp(flags: StartFlags): Promise<void> {
  const { data } = await ask(flags, '/v1/backups', { method: 'POST' });
  for (const { folder, backups } of data) {
    console.log(`Saved ${join(folder, backups.find(({ reason }) => reason === 'manual')?.name ?? '')}`);
  }
}

export async function restore(given: string | undefined, flags: StartFlags): Promise<void> {
  if (given === undefined) return console.log(describe(await ask(flags, '/v1/backups')));
  const name = basename(given);
  const { data } = await ask(flags, '/v1/backups/restore', { method: 'POST', body: JSON.stringify({ name }) });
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

function ask(flags: StartFlags, path: string, init?: RequestInit): Promise<BackupsView> {
  const alone = async () => bodyOf<BackupsView>(await answerAlone(flags, path, init));
  // A database that is named outright need not be the owner's.
  if (flags.configDb ?? flags.usageLedger) return alone();
  return withApi(flags, async (call) => bodyOf<BackupsView>(await call(path, init)), alone);
}

/** Owns the data folder for the one call, and serves it from the same routes. */
async function answerAlone(flags: StartFlags, path: string, init?: RequestInit): Promise<Response> {
  const startup = readStartup(flags, process.env);
  if (!existsSync(startup.dataDir)) throw new StartError(`There is no data folder at ${startup.dataDir}.`);
  const steps: (() => unknown)[] = [(await claimDataDir(startup.dataDir)).release];
  try {
    const stores = await openStores({
      startup,
      keychain: null,
      // The flag that a start is given may keep rows for longer than the saved setting.
      prunes: false,
      onClose: (step) => steps.unshift(step),
      changed() {},
      onLedgerRestored() {},
    });
    return await backupRoutes(stores).onError(apiError).request(path, init);
  } finally {
    for (const step of steps) await step();
  }
}
