import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { LaunchRecipe } from '../backends/kinds/launch';
import { settingsSchema } from '../contract/config';
import { shellWord } from '../contract/shell-word';
import { StartError } from '../contract/start';
import type { LaunchFlags } from './launch';

export interface EngineCommand {
  program: string;
  args: string[];
  host: string;
  port: number;
}

/** Engines listen on every interface unless told otherwise, and have no key. */
const DEFAULT_HOST = '127.0.0.1';

/** The engine's command line: our part, which repeats nothing that `passed` says, and then `passed` as it is. */
export function engineCommand(
  recipe: LaunchRecipe,
  usualPort: number | null,
  flags: LaunchFlags,
  passed: string[],
): EngineCommand {
  const { model } = flags;
  if (!model?.trim() || model.startsWith('-')) throw new StartError('Name the model with --model.');
  const host = agreed('--host', flags.host, passed) ?? DEFAULT_HOST;
  const port = agreed('--port', flags.port, passed) ?? String(usualPort);
  const { error } = settingsSchema.shape.host.safeParse(host);
  if (error) throw new StartError(`--host: ${error.issues[0]?.message}.`);
  if (!/^[1-9]\d*$/.test(port) || Number(port) > 65_535) throw new StartError('--port: Use a number from 1 to 65535.');

  const wanted = [['--host', host], ['--port', port], ...recipe.flags.map((flag) => [flag])];
  const given = passed.map((word) => nameOf(word).replace(/^--no-/, '--'));
  const missing = wanted.filter(([flag = '']) => !given.includes(flag)).flat();
  const [program, ...words] = flags.engineCmd === undefined ? recipe.command : wordsOf(flags.engineCmd, recipe);
  if (!program) throw new StartError('--engine-cmd: Name a program.');
  const args = [...words, ...(recipe.modelFlag ? [recipe.modelFlag] : []), model, ...missing, ...passed];
  return { program, args, host, port: Number(port) };
}

/** Engines take `--a_b=1` for `--a-b 1`. */
const nameOf = (word: string) => word.replace(/=.*/s, '').replaceAll('_', '-');

/** The backend must be registered where the engine really listens, whichever side of `--` says so. */
function agreed(flag: string, ours: string | undefined, passed: string[]): string | undefined {
  const at = passed.findLastIndex((word) => nameOf(word) === flag);
  if (at === -1) return ours;
  const theirs = passed[at]?.split(/=(.*)/s)[1] ?? passed[at + 1] ?? '';
  if (ours !== undefined && ours !== theirs) throw new StartError(`${flag} is given twice, as ${ours} and ${theirs}.`);
  return theirs;
}

/** Split at spaces outside quotes; no shell reads it. The path of the usual program alone gets its usual words. */
function wordsOf(text: string, { command: [usual, ...usualWords] }: LaunchRecipe): string[] {
  const quoted = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const words = existsSync(text) ? [text] : quoted.map((word) => word.replace(/(["'])(.*?)\1/gs, '$2'));
  return words.length === 1 && basename(words[0] ?? '', '.exe') === usual ? [...words, ...usualWords] : words;
}

/** As a POSIX shell would need it typed. */
export function shellLine(words: string[]): string {
  return words.map(shellWord).join(' ');
}
