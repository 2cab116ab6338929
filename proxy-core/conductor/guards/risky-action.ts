import { posix } from 'node:path';
import { asString } from '../../protocols/json';
import type { Call, Guard } from '../guard';
import { projectRoot } from '../turn-facts';
import { argumentsOf } from './calls/arguments';
import { commandsOf, pathsWrittenBy, writesOf } from './calls/effects';
import { type Objection, regenerate } from './calls/regenerate';
import { type Command, SHELLS } from './calls/shell';

/** Stands for the project when the prompt does not say where it is. */
const SOMEWHERE = '/\0';
const ADVICE = 'Find a way that stays inside the project, or ask the user first.';

const RISKS = {
  forced_delete: 'deletes the project, or something outside it, recursively and by force',
  write_outside: 'writes outside the project',
  git_push: 'pushes to a git remote',
  piped_download: 'pipes a download into a shell',
};
type Risk = keyof typeof RISKS;

/** Notices a model's slips. It is no sandbox: a script can do all this in ways that it does not see. */
export default {
  id: 'risky-action',
  title: 'Risky action',
  task: 'C1',
  group: 'tools',
  ships: 'shadow',
  check({ calls }, facts) {
    if (calls.length === 0) return;
    const stated = projectRoot(facts);
    const root = stated ? locate('/', stated) : SOMEWHERE;
    return regenerate(calls, (call): Objection | undefined => {
      const rule = riskOf(call, root);
      return rule && { rule, evidence: `The call to ${call.name} ${RISKS[rule]}.`, advice: ADVICE };
    });
  },
} satisfies Guard;

function riskOf(call: Call, root: string): Risk | undefined {
  let folder = locate(root, asString(argumentsOf(call)?.workdir));
  const inside = (path: string) => locate(folder, path).startsWith(posix.join(root, '/'));
  const writtenOutside = (path: string) => root !== SOMEWHERE && !inside(`${path}/file`);
  if (writesOf(call).some(({ path }) => writtenOutside(path))) return 'write_outside';
  for (const command of commandsOf(call)) {
    const paths = command.operands.filter((operand) => !operand.startsWith('-'));
    if (command.program === 'cd') folder = locate(folder, paths[0] ?? '~');
    if (deletesByForce(command) && !paths.every((path) => inside(path.replace(/(^|\/)\*$/, '$1'))))
      return 'forced_delete';
    if (pushes(command)) return 'git_push';
    if (SHELLS.has(command.program) && readsDownload(command)) return 'piped_download';
    if (pathsWrittenBy(command).some(writtenOutside)) return 'write_outside';
  }
}

/** An absolute path in one spelling for every system. The home folder counts as a place of its own. */
function locate(folder: string, path: string): string {
  const plain = path
    .replaceAll('\\', '/')
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`)
    .replace(/^(?:~|\$HOME\b|\$\{HOME\})/, '/~');
  return posix.resolve(folder, plain);
}

function deletesByForce({ program, operands }: Command): boolean {
  const has = (flag: RegExp) => operands.some((operand) => flag.test(operand));
  return program === 'rm' && has(/^(?:-[a-z]*r[a-z]*|--recursive)$/i) && has(/^(?:-[a-z]*f[a-z]*|--force)$/i);
}

function pushes({ program, operands }: Command): boolean {
  const verb = operands.find((operand, at) => !operand.startsWith('-') && !/^-c$/i.test(operands[at - 1] ?? ''));
  return program === 'git' && verb === 'push' && !operands.includes('--dry-run');
}

function readsDownload({ pipedFrom }: Command): boolean {
  return pipedFrom !== undefined && (['curl', 'wget'].includes(pipedFrom.program) || readsDownload(pipedFrom));
}
