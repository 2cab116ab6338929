import { asString, parseObject } from '../json';

// A custom tool takes free text. Chat has only functions, so the text travels as their one argument.

export const CUSTOM_PARAMETERS = {
  type: 'object',
  properties: { input: { type: 'string' } },
  required: ['input'],
  additionalProperties: false,
};

export const wrapInput = (input: string): string => JSON.stringify({ input });

/** Arguments that are broken or cut off stay as they are, so that half a script cannot pass for a whole one. */
export function unwrapInput(args: string): string {
  const fields = parseObject(args) ?? {};
  const values = Object.values(fields);
  // Models often rename the only argument, to `patch` for instance.
  const input = fields.input ?? (values.length === 1 ? values[0] : undefined);
  return typeof input === 'string' ? input : args;
}

const OPENING = /^\s*\{\s*"input"\s*:\s*"/;
const OPENING_WITHIN = 64;
// Whole characters of a JSON string. The first half of a surrogate pair waits for the second.
const CHARACTERS = /^(?:[^"\\]+|\\[^u]|\\u(?![dD][89abAB])\w{4}|\\u\w{4}\\u\w{4})*/;

/** Reads the input out of arguments that are still arriving. */
export class InputPreview {
  private state: 'before' | 'inside' | 'over' = 'before';
  private unread = '';
  shown = '';

  push(piece: string): string {
    if (this.state === 'over') return '';
    this.unread += piece;
    if (this.state === 'before') {
      const opening = OPENING.exec(this.unread);
      if (!opening) {
        if (this.unread.length > OPENING_WITHIN) this.state = 'over';
        return '';
      }
      this.unread = this.unread.slice(opening[0].length);
      this.state = 'inside';
    }
    const escaped = CHARACTERS.exec(this.unread)?.[0] ?? '';
    const text = asString(parseObject(`{"text":"${escaped}"}`)?.text);
    this.unread = this.unread.slice(escaped.length);
    if (this.unread.startsWith('"') || (escaped && !text)) this.state = 'over';
    this.shown += text;
    return text;
  }
}
