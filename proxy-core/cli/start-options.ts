import { type Command, InvalidArgumentError, Option } from 'commander';
import type { StartFlags } from '../contract/start';

export type CliFlags = StartFlags & { keychain: boolean };

/** The options by which any command finds the data folder. */
export function withDataOptions(command: Command): Command {
  return command
    .option('--data-dir <dir>', 'the data folder (default: ~/.tandemllm)')
    .option('--env-file <file>', 'TANDEM_* variables (default: tandem.env in the data folder)');
}

export function withConfigOptions(command: Command): Command {
  return withDataOptions(command)
    .option('--config-db <file>', 'the config database (default: config.db in the data folder)')
    .option('--no-keychain', 'do not look for the master key in the OS keychain');
}

/** Everything that `serve`, `check` and the desktop app take. The parsed options are `CliFlags`. */
export function withStartOptions(command: Command): Command {
  return withConfigOptions(command)
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <n>', 'the port; 0 takes a free one (default: 8484)', wholeNumber)
    .option('--usage-ledger <file>', 'the ledger, or off (default: ledger.db in the data folder)')
    .option('--usage-retention-days <n>', 'days that request rows are kept (default: 400)', wholeNumber)
    .option('--conductor-config <dir>', "the conductor's folder, or off (default: conductor in the data folder)")
    .option('--dashboard-login [on|off]', 'make local callers sign in too; needs TANDEM_ADMIN_TOKEN', onOrOff)
    .option('--trust-loopback', 'treat callers on this machine as local (the default)')
    .option('--no-trust-loopback', 'treat nobody as local, for use behind a reverse proxy')
    .option('--verbose', 'log every request')
    .addOption(new Option('--demo').hideHelp());
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

function onOrOff(text: string): boolean {
  if (text !== 'on' && text !== 'off') throw new InvalidArgumentError('Expected on or off.');
  return text === 'on';
}
