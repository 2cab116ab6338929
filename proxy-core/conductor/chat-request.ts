import { asObject, isObject, type JsonObject } from '../protocols/json';
import { JsonBody, scanItems } from '../protocols/json-body';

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
  return request.splice({ messages: extended(messagesOf(request), `,${JSON.stringify(added).slice(1)}`) });
}

/** Applies the edits, each to the message at its index, in the order given. */
export function withEdits(body: Buffer, edits: readonly [index: number, edit: MessageEdit][]): Buffer {
  if (edits.length === 0) return body;
  const request = JsonBody.parse(body);
  const messages = messagesOf(request);
  const parts: Buffer[] = [];
  let copied = 0;
  for (const [index, { start, end }] of scanItems(messages).entries()) {
    const own = edits.filter(([at]) => at === index);
    if (own.length === 0) continue;
    parts.push(
      messages.subarray(copied, start),
      own.reduce((message, [, edit]) => edit(message), messages.subarray(start, end)),
    );
    copied = end;
  }
  return request.splice({ messages: Buffer.concat([...parts, messages.subarray(copied)]) });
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
    const hasParts = content && opening === '[' && scanItems(content).length > 0;
    const part = `,${JSON.stringify({ type: 'text', text })}]`;
    return message.splice({ content: hasParts ? extended(content, part) : JSON.stringify(text) });
  };
}

export function runtimeNote(text: string): string {
  const preamble = 'This note comes from the runtime, and the user cannot see it. Follow it without mentioning it.';
  return `<runtime-note>\n${preamble}\n${text}\n</runtime-note>`;
}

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

function messagesOf(request: JsonBody): Buffer {
  const messages = request.raw('messages');
  if (!messages) throw new Error('The request has no messages.');
  return messages;
}
