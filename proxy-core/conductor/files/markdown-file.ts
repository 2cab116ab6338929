import { type Document, parseDocument } from 'yaml';
import { isObject, type JsonObject } from '../../protocols/json';

const FRONT_MATTER = /^\s*---+[ \t]*\n((?:.*\n)*?)---+[ \t]*(?:\n|$)/;
const PLAIN_FIELD = /^([\w-]+:)[ \t]+([^\s"'[{|>#].*)$/gm;
const NEEDS_QUOTES = /^[@`*&!%]|:(\s|$)/;

/** Its front matter has lower-case keys and no empty values, and every scalar is a string. */
export function readMarkdown(text: string): { fields: JsonObject; body: string } {
  const { front, body } = split(text);
  const fields: unknown = front.toJS() || {};
  if (!isObject(fields)) throw new Error('Its front matter must be lines of "name: value"');
  const given = Object.entries(fields).filter(([, value]) => value);
  return { fields: Object.fromEntries(given.map(([key, value]) => [key.toLowerCase(), value])), body };
}

/** Comments and other fields of the `former` text stay. A field that is empty is taken out. */
export function writeMarkdown(former: string, fields: Record<string, string | string[]>, body: string): string {
  const { front } = split(former);
  const keys = Object.keys(front.toJS() || {});
  if (keys.length === 0) front.contents = null;
  for (const [name, value] of Object.entries(fields)) {
    const key = keys.find((spelt) => spelt.toLowerCase() === name);
    if (value.length > 0) front.set(key ?? name, front.createNode(value, { flow: true }));
    else if (key) front.delete(key);
  }
  return `---\n${front.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n\n${body}\n`;
}

function split(saved: string): { front: Document; body: string } {
  const text = saved.replace(/\r\n?/g, '\n');
  const [block = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (!block && /^\s*---+[ \t]*\n/.test(text)) throw new Error('Its front matter has no closing line of ---');
  // People write "description: Use when: …", which YAML alone refuses.
  const quoted = yaml.replace(PLAIN_FIELD, (line, key: string, value: string) =>
    NEEDS_QUOTES.test(value) ? `${key} ${JSON.stringify(value.trimEnd())}` : line,
  );
  const front: Document = parseDocument(quoted, { schema: 'failsafe', prettyErrors: false });
  const [error] = front.errors;
  if (error) throw new Error(`Line ${quoted.slice(0, error.pos[0]).split('\n').length + 1}: ${error.message}`);
  return { front, body: text.slice(block.length).trim() };
}
