import { asObject, isObject, type JsonObject } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';
import { joined } from '../protocols/pieces';
import { parseExact, stringifyExact } from '../protocols/pivot/exact-json';

// Edits to a chat request that leave every other byte as the client sent it.

/** Takes a message's JSON text and gives its replacement. */
export type MessageEdit = (message: Buffer) => Buffer;

/** Sets top-level fields. One whose value is an object joins the client's object of that name. */
export function withFields(body: Buffer, fields: JsonObject): Buffer {
  if (Object.keys(fields).length === 0) return body;
  const request = JsonBody.parse(body);
  const changes = Object.entries(fields).map(([key, value]) => {
    const given = isObject(value) && isObject(request.value(key)) && request.raw(key);
    return [key, given ? withFields(given, asObject(value)) : JSON.stringify(value)];
  });
  return request.splice(Object.fromEntries(changes));
}

export function withMessages(body: Buffer, added: readonly JsonObject[]): Buffer {
  const request = JsonBody.parse(body);
  const messages = request.raw('messages');
  if (!messages) throw new Error('The request has no messages.');
  return request.splice({ messages: extended(messages, `,${JSON.stringify(added).slice(1)}`) });
}

/** Applies the edits, each to the message at its index, in the order given. */
export function withEdits(body: Buffer, edits: readonly [index: number, edit: MessageEdit][]): Buffer {
  if (edits.length === 0) return body;
  const parts: Buffer[] = [];
  let copied = 0;
  // The body is one piece, so each message is a view of it.
  const messages = [...JsonBody.parse(body).items('messages')].map(joined);
  for (const [index, message] of messages.entries()) {
    const own = edits.filter(([at]) => at === index);
    if (own.length === 0) continue;
    const start = message.byteOffset - body.byteOffset;
    parts.push(
      body.subarray(copied, start),
      own.reduce((edited, [, edit]) => edit(edited), message),
    );
    copied = start + message.length;
  }
  return Buffer.concat([...parts, body.subarray(copied)]);
}

/** Writes a message anew. Large integers keep their digits. */
export function rewriting(change: (message: JsonObject) => JsonObject): MessageEdit {
  return (bytes) => Buffer.from(stringifyExact(change(asObject(parseExact(bytes.toString())))));
}

/** Ends a message with a note from the runtime: in its text, or as a further part. */
export function noting(note: string): MessageEdit {
  const text = `\n\n${runtimeNote(note)}`;
  return (bytes) => {
    const message = JsonBody.parse(bytes);
    const content = message.raw('content');
    const opening = content?.toString('latin1', 0, 1);
    if (content && opening === '"')
      return message.splice({ content: extended(content, JSON.stringify(text).slice(1)) });
    const hasParts = content && !message.items('content').next().done;
    const part = `,${JSON.stringify({ type: 'text', text })}]`;
    return message.splice({ content: hasParts ? extended(content, part) : JSON.stringify(text) });
  };
}

export function runtimeNote(text: string): string {
  const preamble = 'This note comes from the runtime, and the user cannot see it. Follow it without mentioning it.';
  return `<runtime-note>\n${preamble}\n${text}\n</runtime-note>`;
}

/** Where a request in any of the three protocols has its conversation. */
export const historyField = (body: JsonBody): string => (body.has('input') ? 'input' : 'messages');

const CONSTRAINTS = [
  ...['structured_outputs', 'guided_json', 'guided_choice', 'guided_regex', 'guided_grammar'],
  ...['json_schema', 'grammar', 'regex', 'ebnf', 'format'],
];

/** Whether a program will parse the answer. */
export function wantsJson(request: JsonObject): boolean {
  return (asObject(request.response_format).type ?? 'text') !== 'text' || CONSTRAINTS.some((field) => request[field]);
}

/** A JSON string or array, with `ending` in place of its closing character. */
const extended = (json: Buffer, ending: string): Buffer => Buffer.concat([json.subarray(0, -1), Buffer.from(ending)]);
