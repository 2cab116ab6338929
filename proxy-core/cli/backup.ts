import type { Command } from 'commander';
import type { StartFlags } from '../contract/start';
import { withDataOptions } from './start-options';

function withDatabaseOptions(command: Command): Command {
  return withDataOptions(command)
    .option('--config-db <file>', 'the config database (default: config.db in the data folder)')
    .option('--usage-ledger <file>', 'the ledger, or off (default: ledger.db in the data folder)');
}

export function registerBackup(program: Command): void {
  withDatabaseOptions(program.command('backup'))
    .description('back up the configuration and the ledger now, whether or not the proxy is running')
    .action(async (flags: StartFlags) => (await import('./backup-run')).backUp(flags));

  withDatabaseOptions(program.command('restore'))
    .description('restore a backup, or list them; what it replaces is kept')
    .argument('[backup]', 'its name in the list')
    .action(async (name: string | undefined, flags: StartFlags) => (await import('./backup-run')).restore(name, flags));
}
