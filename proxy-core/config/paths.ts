import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { StartFlags } from '../contract/start';
import { readEnvFile } from './env-file';

// No schema is loaded here, so that a command which only calls the running proxy starts quickly.

/** No shell has seen a value from an env file, so `~` is still there. */
export function absolutePath(value: string): string {
  return resolve(value.replace(/^~(?=$|[\\/])/, homedir));
}

export function pathOrOff(value: string): string | null {
  return value.toLowerCase() === 'off' ? null : absolutePath(value);
}

export function findEnvFile(flags: StartFlags, env: NodeJS.ProcessEnv): string | null {
  if (flags.envFile) return absolutePath(flags.envFile);
  const usual = join(namedDataDir(flags, env), 'tandem.env');
  return existsSync(usual) ? usual : null;
}

export function findDataDir(flags: StartFlags, env: NodeJS.ProcessEnv): string {
  const envFile = findEnvFile(flags, env);
  return namedDataDir(flags, { ...(envFile && readEnvFile(envFile)), ...env });
}

function namedDataDir(flags: StartFlags, variables: NodeJS.ProcessEnv): string {
  return absolutePath(flags.dataDir ?? (variables.TANDEM_DATA_DIR?.trim() || '~/.tandemllm'));
}
