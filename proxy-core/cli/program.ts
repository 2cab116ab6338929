import { Command } from 'commander';
import { description, name } from '../../package.json';
import { VERSION } from '../contract/version';
import { registerBackup } from './backup';
import { registerConnect } from './connect';
import { registerLaunch } from './launch';
import { type CliFlags, withConfigOptions, withStartOptions } from './start-options';
import { registerUsage } from './usage';

/** Each action imports its own code, so that `--help` loads none of it. */
export function buildProgram(): Command {
  const program = new Command(name).description(description).version(VERSION).showHelpAfterError('(see --help)');

  withStartOptions(program.command('serve', { isDefault: true }))
    .description('run the proxy and the dashboard (the default command)')
    .allowExcessArguments()
    .action(async (flags: CliFlags, { args: [stray] }: Command) => {
      // As the default command, this one also receives a mistyped command name.
      if (stray) program.error(`error: unknown command '${stray}'`);
      await (await import('./serve')).serve(flags);
    });

  withStartOptions(program.command('check'))
    .description('validate the set-up and print it; calls no backend and changes nothing')
    .action(async (flags: CliFlags) => (await import('./check')).check(flags));

  withStartOptions(program.command('doctor'))
    .description('check the port, keychain, data folder, backends and agents, and say how to fix them')
    .option('--json', 'print JSON')
    .action(async (flags: CliFlags) => (await import('./doctor')).doctor(flags));

  registerLaunch(program);
  registerConnect(program);
  registerUsage(program);
  registerBackup(program);

  const backends = program.command('backends').description('the configured backends');
  withConfigOptions(backends.command('list'))
    .description('list the backends')
    .option('--json', 'print JSON')
    .action(async (flags: CliFlags) => (await import('./backends')).listBackends(flags));

  const secrets = program.command('secrets').description("the master key that protects the backends' keys");
  withConfigOptions(secrets.command('init'))
    .description('create the key file, unless a source answers already')
    .action(async (flags: CliFlags) => (await import('./secrets')).initSecrets(flags));
  withConfigOptions(secrets.command('status'))
    .description('name the source of the master key')
    .action(async (flags: CliFlags) => (await import('./secrets')).showSecrets(flags));

  program
    .command('version')
    .description('print the version')
    .action(() => console.log(VERSION));

  return program;
}
