import { resolve } from 'node:path';
import { Command } from 'commander';
import { type CliFlags, withStartOptions } from '../proxy-core/cli/start-options';
import { StartError, type StartFlags } from '../proxy-core/contract/start';

/** The options of `tandem-dash serve`. The rest of the command line is Chromium's. */
export function readStartFlags(argv: string[]): CliFlags {
  const command = withStartOptions(new Command())
    .allowUnknownOption()
    .allowExcessArguments()
    .configureOutput({ outputError: () => {} })
    .exitOverride((error) => {
      throw new StartError(error.message);
    });
  return command.parse(argv.slice(1), { from: 'user' }).opts();
}

/** What a start at login needs to find the same configuration, from another working folder and environment. */
export function flagsAtLogin(dataDir: string, { envFile }: StartFlags): string[] {
  return [`--data-dir=${dataDir}`, ...(envFile ? [`--env-file=${resolve(envFile)}`] : [])];
}
