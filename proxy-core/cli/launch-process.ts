import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { constants as osConstants } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';

export interface EngineProcess {
  path: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

type Execve = (file: string, argv: string[], env: NodeJS.ProcessEnv) => never;

const WINDOWS = process.platform === 'win32';
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

// A launcher that is killed outright can do nothing more, but its end of the pipe closes. This leaves a watcher on
// the other end, which then stops the engine's process group: gently at first, and by force within ten seconds.
const EXEC_WATCHED = `(
  trap '' INT TERM HUP QUIT
  read -r _ <&3
  kill -TERM 0
  for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 $$ && sleep 1; done
  kill -KILL 0
) >/dev/null 2>&1 &
exec "$@" 3<&-`;

/** The file that a shell would run for this name, if any. */
export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const paths = basename(name) === name ? folders.map((folder) => join(folder, name)) : [name];
  const files = paths.flatMap((path) => (WINDOWS ? [`${path}.exe`, path] : [path]));
  return files.map((file) => resolve(file)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Becomes the engine where Node can, and otherwise stands in for it. Resolves with its exit code. */
export async function becomeEngine(engine: EngineProcess, record: (pid: number) => Promise<void>): Promise<number> {
  const { execve } = process as { execve?: Execve };
  if (execve && !WINDOWS) {
    await record(process.pid);
    // Node aborts when the call fails, whereas a shell says why and exits with 127.
    execve('/bin/sh', ['sh', '-c', 'exec "$@"', 'sh', engine.path, ...engine.args], engine.env);
  }
  const child = WINDOWS ? startOnWindows(engine) : startWatched(engine);
  const [[code, signal]] = await Promise.all([once(child, 'exit'), child.pid && record(child.pid)]);
  return code ?? 128 + osConstants.signals[signal as NodeJS.Signals];
}

/** Windows ends the child with its parent, and gives Ctrl-C to both. */
function startOnWindows({ path, args, env }: EngineProcess): ChildProcess {
  process.on('SIGINT', () => {});
  return spawn(path, args, { env, stdio: 'inherit' });
}

/** In a process group of its own, the engine hears a Ctrl-C once. A second one would cut its shutdown short. */
function startWatched({ path, args, env }: EngineProcess): ChildProcess {
  const child = spawn('/bin/sh', ['-c', EXEC_WATCHED, 'sh', path, ...args], {
    env,
    detached: true,
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  });
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(-child.pid, signal);
    } catch {
      // Nothing is left of it.
    }
  };
  for (const signal of FORWARDED) process.on(signal, signalGroup);
  // Workers that outlive the engine would keep the GPU's memory.
  return child.once('exit', () => signalGroup('SIGKILL'));
}
