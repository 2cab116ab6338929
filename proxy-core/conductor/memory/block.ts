import { keywordOf, listOf } from '../text/loose-fields';
import { BLOCK_CLOSE, BLOCK_OPEN } from './block-scanner';

const OPENING = new RegExp(`^${BLOCK_OPEN}(\\s[^>]*)?>`);
const ATTRIBUTE = /(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w-]+))/g;
const HEAD_LINE = /^\s*(title|tags|id|reason)[ \t]*:(.*)/i;

/** What a block says, unchecked. */
export interface Block {
  op: unknown;
  scope: unknown;
  kind: unknown;
  tags: unknown;
  id: string | undefined;
  title: string | undefined;
  reason: string | undefined;
  body: string;
}

/** Small models drop the blank line and the quotes, or give the id as an attribute; none of that matters. */
export function readBlock(text: string): Block {
  const [opening = BLOCK_OPEN, attributes = ''] = OPENING.exec(text) ?? [];
  const fields = new Map<string | undefined, string | undefined>();
  for (const [, name, ...values] of attributes.matchAll(ATTRIBUTE)) fields.set(name?.toLowerCase(), values.join(''));

  let rest = text.slice(opening.length, -BLOCK_CLOSE.length).replace(/\r\n?/g, '\n');
  for (let line = HEAD_LINE.exec(rest); line; line = rest.startsWith('\n\n') ? null : HEAD_LINE.exec(rest)) {
    fields.set(line[1]?.toLowerCase(), line[2]?.trim() || undefined);
    rest = rest.slice(line[0].length);
  }
  return {
    op: keywordOf(fields.get('op')) ?? 'add',
    scope: keywordOf(fields.get('scope')),
    kind: keywordOf(fields.get('kind')),
    tags: listOf(fields.get('tags')?.replace(/^\[|\]$/g, '')),
    id: fields.get('id'),
    title: fields.get('title'),
    reason: fields.get('reason'),
    body: rest.trim(),
  };
}
