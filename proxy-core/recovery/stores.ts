import { KIND_INFOS } from '../backends/kinds';
import { CONFIG_FORMAT } from '../config/database';
import type { Startup } from '../config/startup';
import { openConfigStore } from '../config/store';
import { DATABASE_LABELS, type Damage, type DatabaseName } from '../contract/backups';
import type { Topic } from '../contract/live';
import type { Keychain, OnClose } from '../contract/start';
import { openLedger } from '../ledger/ledger';
import { LEDGER_FORMAT } from '../ledger/schema';
import { BackupFolder } from '../storage/backup-folder';
import { type KeptDatabase, Recovery } from './recovery';

interface StoreOptions {
  startup: Startup;
  keychain: Keychain | null;
  /** Whether expired rows are deleted. */
  prunes: boolean;
  onClose: OnClose;
  changed(topic: Topic): void;
  /** The ledger holds spending that it did not hold before. */
  onLedgerRestored(): void;
}

/** Opens both databases, with their backups. One that is damaged is set aside, and a new one takes its place. */
export async function openStores({ startup, keychain, prunes, onClose, changed, onLedgerRestored }: StoreOptions) {
  const { configPath, ledgerPath } = startup;
  const configFolder = new BackupFolder(configPath);
  const config = await configFolder.openAnewIfDamaged(() => openConfigStore({ startup, kinds: KIND_INFOS, keychain }));
  onClose(() => config.close());
  config.subscribe(() => changed('config'));

  const databases: KeptDatabase[] = [
    {
      name: 'config',
      format: CONFIG_FORMAT,
      folder: configFolder,
      setAside(finding) {
        config.rewrite(() => configFolder.setAside(finding));
        // All of it was in memory, so no backup could do better.
        configFolder.dismissDamage();
      },
      swapInDraft: () => config.reload((open) => configFolder.swapInDraft(open)),
    },
  ];
  /** Those that wait for the user to restore a backup or decline one. */
  const damaged = new Set<DatabaseName>();

  const ledger = await openLedger({
    path: ledgerPath,
    // The setting went with a damaged configuration, and its default may be far shorter.
    retentionDays: () => (prunes && !damaged.has('config') ? config.snapshot.settings.retention_days : null),
    onWritten: () => changed('usage'),
    onDropped: () => changed('status'),
    onSetAside: review,
  });
  onClose(() => ledger.close());
  if (ledgerPath) {
    databases.push({
      name: 'ledger',
      format: LEDGER_FORMAT,
      folder: new BackupFolder(ledgerPath),
      setAside: (finding) => ledger.setAside(finding),
      swapInDraft: () => ledger.swapInDraft().then(onLedgerRestored),
    });
  }

  function review(): void {
    for (const { name, folder } of databases) {
      const damage = folder.damage();
      if (damage && !damaged.has(name)) console.error(describeDamage(name, damage));
      if (damage) damaged.add(name);
      else damaged.delete(name);
    }
    changed('status');
    changed('usage');
  }
  review();

  const recovery = new Recovery(databases, review);
  onClose(() => recovery.close());
  return { config, ledger, recovery, damaged };
}

function describeDamage(name: DatabaseName, { cause, path, offered }: Damage): string {
  const advice = offered
    ? `To restore the newest backup, use the dashboard or run: tandem-dash restore ${offered.name}`
    : 'There is no backup of it.';
  return `The ${DATABASE_LABELS[name]} was damaged (${cause}), so a new one is in use. The old is kept as ${path}.\n${advice}`;
}
