import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from '@playwright/test';
import type { ClientId } from '../../proxy-core/contract/connect';
import type { ServedApp } from '../browser/served-app';
import { installed } from '../installed';

export interface Call {
  name: string;
  arguments: Record<string, string>;
}

export interface Agent {
  id: ClientId;
  /** Runs one prompt without a terminal, and may edit files in its folder. */
  command: [string, ...string[]];
  read(path: string): Call;
  write(path: string, content: string): Call;
}

export const AGENTS: Agent[] = [
  {
    id: 'opencode',
    command: ['opencode', 'run'],
    read: (filePath) => ({ name: 'read', arguments: { filePath } }),
    write: (filePath, content) => ({ name: 'write', arguments: { filePath, content } }),
  },
  {
    id: 'codex',
    command: ['codex', 'exec', '--skip-git-repo-check', '--sandbox', 'workspace-write'],
    read: (path) => ({ name: 'exec_command', arguments: { cmd: `cat ${path}` } }),
    write: (path, content) => ({ name: 'exec_command', arguments: { cmd: `>${path} printf ${content}` } }),
  },
  {
    id: 'claude-code',
    command: ['claude', '--permission-mode', 'acceptEdits', '-p'],
    read: (file_path) => ({ name: 'Read', arguments: { file_path } }),
    write: (file_path, content) => ({ name: 'Write', arguments: { file_path, content } }),
  },
  {
    id: 'qwen-code',
    command: ['qwen', '--approval-mode', 'auto-edit', '-p'],
    read: (file_path) => ({ name: 'read_file', arguments: { file_path } }),
    write: (file_path, content) => ({ name: 'write_file', arguments: { file_path, content } }),
  },
  {
    id: 'pi',
    command: ['pi', '-p'],
    read: (path) => ({ name: 'read', arguments: { path } }),
    write: (path, content) => ({ name: 'write', arguments: { path, content } }),
  },
];

export interface Run {
  /** Null when it had to be stopped. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The agent gets no variable but HOME and PATH: whatever else it needs, `connect` must have written. */
export async function runAgent(
  { command: [program, ...args] }: Agent,
  app: ServedApp,
  cwd: string,
  prompt: string,
): Promise<Run> {
  const bin = join(installed('TEST_AGENTS_DIR'), 'bin');
  const child = spawn(join(bin, program), [...args, prompt], {
    cwd,
    env: { HOME: app.home, PATH: `${bin}:/usr/bin:/bin` },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: test.info().timeout * 0.8,
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}
