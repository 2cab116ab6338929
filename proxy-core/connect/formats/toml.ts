import { parse, patch, TomlFormat } from '@decimalturn/toml-patch';
import { diffArrays } from 'diff';
import { messageOf } from '../../base/error-message';
import { ConnectError } from '../connect-error';
import type { Format } from './format';

export const toml: Format = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      // The message's middle lines quote the file, which may hold a secret.
      const lines = messageOf(error).split('\n');
      const line = /\((\d+),/.exec(lines[0] ?? '')?.[1];
      throw new ConnectError(`it is not valid TOML (${line ? `line ${line}: ` : ''}${lines.at(-1)})`);
    }
  },

  patch(text, document) {
    const format = TomlFormat.autoDetectFormat(text);
    // A provider gets a [section], as in Codex's own documentation.
    format.inlineTableStart = 2;
    const patched = patch(text.replace(/\r?\n/g, format.newLine), document, format);
    if (!text.trim()) return patched;
    const ending = text.slice(text.trimEnd().length);
    return withLinesOf(text.trimEnd() + format.newLine, patched.trimEnd() + format.newLine).trimEnd() + ending;
  },
};

const linesOf = (text: string): string[] => text.split(/(?<=\n)/);

/** The patcher evens out white space, and takes the comments above a key away with it. Both are the user's. */
function withLinesOf(original: string, patched: string): string {
  const lines = linesOf(original);
  const comparator = (a: string, b: string) => a.trim() === b.trim();
  return diffArrays([...lines], linesOf(patched), { comparator })
    .flatMap(({ added, removed, value }) => {
      if (added) return value;
      const own = lines.splice(0, value.length);
      return removed ? own.filter((line) => /^\s*#/.test(line)) : own;
    })
    .join('');
}
