import { win32 } from 'node:path';
import type { Guard, TurnFacts } from '../guard';
import { figure } from '../text/excerpts';
import { preamble } from '../turn-facts';
import { commandsOf, type FileWrite, pathsWrittenBy, writesOf } from './calls/effects';
import { type Objection, regenerate } from './calls/regenerate';

const MOST_LINES = 400;
const TEMPORARY = /^(?:(?:\/private)?(?:\/var)?\/tmp\/|\/var\/folders\/|\$\{?TMPDIR|%TE?MP%)|\\AppData\\Local\\Temp\\/i;
const COPY_MARK = /(?:[ _.-]?v?\d+| ?\(\d+\)|[ _.-]copy ?\d*)$/i;

/** Keeps a project that has an AGENTS.md free of clutter. */
export default {
  id: 'project-rules',
  title: 'Untidy file',
  task: 'C2',
  group: 'tools',
  ships: 'shadow',
  check({ calls }, facts) {
    if (calls.length === 0 || !preamble(facts).includes('AGENTS.md')) return;
    return regenerate(calls, (call) => {
      const throughShell = commandsOf(call).flatMap(pathsWrittenBy);
      const writes = [...writesOf(call), ...throughShell.map((path) => ({ path }))];
      return writes.map((write) => objectTo(write, call.name, facts)).find(Boolean);
    });
  },
} satisfies Guard;

function objectTo({ path, content = '' }: FileWrite, tool: string, facts: TurnFacts): Objection | undefined {
  const { dir, name, ext, base } = win32.parse(path);
  // A project may itself lie in the temporary folder, and then the prompt names it.
  const namedFolder = TEMPORARY.test(dir) && preamble(facts).includes(path.split('/', 3).join('/'));
  if (TEMPORARY.test(path) && !namedFolder) {
    const evidence = `The call to ${tool} writes to a temporary folder.`;
    return { rule: 'temporary_path', evidence, advice: 'Keep the file inside the project.' };
  }
  const original = name.replace(COPY_MARK, '');
  if (original !== name && original !== '' && ext !== '' && isKnown(original + ext, facts) && !isKnown(base, facts)) {
    const evidence = `The call to ${tool} writes ${base}, a copy of ${original}${ext}.`;
    return { rule: 'numbered_copy', evidence, advice: 'Change the original file instead.' };
  }
  const lines = content.trimEnd().split('\n').length;
  if (lines <= MOST_LINES) return;
  const evidence = `The call to ${tool} writes a file of ${figure(lines)} lines.`;
  return { rule: 'long_file', evidence, advice: `Split it into files of at most ${MOST_LINES} lines.` };
}

/** A name such as sha256.ts is a copy only where the conversation knows a sha.ts. */
function isKnown(file: string, { messages }: TurnFacts): boolean {
  return JSON.stringify(messages)
    .split(/\\.|[^\w.-]/)
    .includes(file);
}
