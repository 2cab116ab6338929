import type { Command } from 'commander';
import { type CliFlags, withConfigOptions } from './start-options';

export interface ConnectFlags extends CliFlags {
  model?: string;
  context?: string;
  ownKey?: boolean;
  keyFile?: string;
  url?: string;
  dryRun?: boolean;
  undo?: boolean;
}

export function registerConnect(program: Command): void {
  const command = program
    .command('connect')
    .description("point a coding agent at the proxy, by patching the agent's config")
    .argument('<client>', 'opencode, codex, claude-code, qwen-code or pi')
    .option('--model <id>', 'the model, as /v1/models lists it')
    .option('--dry-run', 'show the change and write nothing')
    .option('--undo', 'put back each setting that has not been changed since')
    .option('--context <tokens>', 'the context length, where the backend states none')
    .option('--own-key', 'give the agent a user key even though it needs none')
    .option('--url <url>', 'a proxy that another user or another machine runs')
    .option('--key-file <file>', 'a file that holds the user key for the agent');
  withConfigOptions(command).action(async (client: string, flags: ConnectFlags) =>
    (await import('./connect-run')).runConnect(client, flags),
  );
}
