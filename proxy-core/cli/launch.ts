import type { Command } from 'commander';
import { type CliFlags, withConfigOptions } from './start-options';

export interface LaunchFlags extends Omit<CliFlags, 'port'> {
  model?: string;
  port?: string;
  id?: string;
  label?: string;
  collectUrl?: string;
  engineCmd?: string;
  python?: string;
  register: boolean;
  dryRun?: boolean;
}

export const BAD_CONFIGURATION = 2;

export function registerLaunch(program: Command): void {
  const command = program
    .command('launch')
    .description('start an engine on this machine, and add it as a backend')
    .usage('<engine> --model <model> [options] [-- arguments for the engine]')
    .argument('<engine>', 'vllm, sglang or llamacpp')
    .argument('[arguments...]', 'after --, passed to the engine unchanged')
    .option('--model <model>', 'the model to serve (required)')
    .option('--port <n>', "the engine's port (default: its usual one)")
    .option('--host <host>', 'the address that the engine listens on (default: 127.0.0.1)')
    .option('--id <id>', "the backend's id (default: such as vllm8000)")
    .option('--label <text>', "the backend's label")
    .option('--collect-url <url>', 'where the plugin reports (default: this proxy)')
    .option('--engine-cmd <command>', 'what to run in place of, say, "vllm serve"')
    .option('--python <file>', "the engine's Python, for the plugin check (default: the one beside the engine)")
    .option('--no-register', 'leave the backends as they are')
    .option('--dry-run', 'print the command; start and change nothing')
    .exitOverride(({ exitCode }) => process.exit(exitCode && BAD_CONFIGURATION));
  withConfigOptions(command).action(async (engine: string, passed: string[], flags: LaunchFlags) => {
    process.exitCode = await (await import('./launch-run')).launch(engine, passed, flags);
  });
}
