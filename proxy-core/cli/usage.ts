import { type Command, Option } from 'commander';
import { DIMENSIONS, RANGES } from '../contract/usage';
import { withDataOptions } from './start-options';
import type { UsageFlags } from './usage-report';

export function registerUsage(program: Command): void {
  const command = withDataOptions(program.command('usage'))
    .description('print requests, tokens and cost, whether or not the proxy is running')
    .option('--usage-ledger <file>', 'the ledger (default: ledger.db in the data folder)')
    .addOption(new Option('--range <range>', 'the period').choices(RANGES).default('today'))
    .option('--from <date>', 'the first day, as YYYY-MM-DD; replaces the range')
    .option('--to <date>', 'the last day')
    .option('--tz <zone>', "the time zone of the days (default: this machine's)");
  for (const dimension of DIMENSIONS) command.option(`--${dimension} <name>`, `only this ${dimension}`);
  command
    .addOption(new Option('--by <column>', "the table's rows").choices(DIMENSIONS).default('backend'))
    .option('--json', 'print JSON')
    .action(async (flags: UsageFlags) => (await import('./usage-report')).printUsage(flags));
}
