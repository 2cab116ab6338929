import { readFileSync } from 'node:fs';
import { StartError } from '../contract/start';

const ASSIGNMENT = /^(?:export\s+)?([a-z_][\w.-]*)\s*=(.*)$/i;
const QUOTED = /^(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)(?:\s*#.*)?$/;

/**
 * Reads `NAME=value` lines. The usual parsers skip a line that they cannot read and cut a password at its `#`;
 * here the first stops the start, and a comment needs a space before it, as in a shell.
 */
export function readEnvFile(path: string): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [index, line] of readLines(path).entries()) {
    if (line === '' || line.startsWith('#')) continue;
    // The line itself stays out of the messages, since it may hold a key.
    const place = `${path}, line ${index + 1}`;
    const [, name, rest = ''] = ASSIGNMENT.exec(line) ?? [];
    if (!name) throw new StartError(`${place}: expected NAME=value, or a comment that starts with #.`);
    const value = unquote(rest);
    if (value === undefined) throw new StartError(`${place}: the quotes of ${name} do not enclose its whole value.`);
    variables[name.toUpperCase().replaceAll('-', '_')] = value;
  }
  return variables;
}

function readLines(path: string): string[] {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    return text.split(/\r\n|\r|\n/).map((line) => line.trim());
  } catch (error) {
    const cause = error instanceof TypeError ? 'it is not UTF-8 text. Save it as UTF-8.' : (error as Error).message;
    throw new StartError(`Cannot read the env file ${path}: ${cause}`);
  }
}

function unquote(text: string): string | undefined {
  if (!/^\s*["'“‘]/.test(text)) return text.replace(/\s#.*/, '').trim();
  return QUOTED.exec(text.trim())?.slice(1).join('');
}
