import { parse, patch, TomlFormat } from '@decimalturn/toml-patch';
import { diffArrays } from 'diff';
import { ConnectError } from '../connect-error';
import type { Format } from './format';

export const toml: Format = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      // The message's middle lines quote the file, which may hold a secret.
      const lines = String(error instanceof Error ? error.message : error).split('\n');
      const line = /\((\d+),/.exec(lines[0] ?? '')?.[1];
      throw new ConnectError(`it is not valid TOML (${line ? `line ${line}: ` : ''}${lines.at(-1)})`);
    }
  },

  patch(text, document) {
    const format = TomlFormat.autoDetectFormat(text);
    // A provider gets a [section], as in Codex's own documentation.
    format.inlineTableStart = 2;
    const patched = withCommentsOf(text, patch(text, document, format), format.newLine);
    return text.trim() ? patched.trimEnd() + text.slice(text.trimEnd().length) : patched;
  },
};

/** The patcher takes the comments above a key away with it. They are the user's, so they go back in. */
function withCommentsOf(original: string, patched: string, newline: string): string {
  return diffArrays(original.split(newline), patched.split(newline))
    .flatMap(({ removed, value }) => (removed ? value.filter((line) => /^\s*#/.test(line)) : value))
    .join(newline);
}
