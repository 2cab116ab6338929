import { applyEdits, modify } from 'jsonc-parser';
import { asObject, isObject, type JsonObject } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';

// Edits to a chat request that leave every other byte as the client sent it.

/** Sets top-level fields. One whose value is an object joins the client's object of that name. */
export function withFields(body: Buffer, fields: JsonObject): Buffer {
  const request = JsonBody.parse(body);
  const changes = Object.entries(fields).map(([key, value]) => {
    const given = isObject(value) && isObject(request.value(key)) && request.raw(key);
    return [key, given ? withFields(given, asObject(value)) : JSON.stringify(value)];
  });
  return request.splice(Object.fromEntries(changes));
}

export function withMessages(body: Buffer, added: readonly JsonObject[]): Buffer {
  const request = JsonBody.parse(body);
  const unclosed = messagesOf(request).subarray(0, -1);
  return request.splice({ messages: Buffer.concat([unclosed, Buffer.from(`,${JSON.stringify(added).slice(1)}`)]) });
}

/** Ends the message at `index`, whose content is given, with a note from the runtime. */
export function withNote(body: Buffer, index: number, content: unknown, note: string): Buffer {
  const request = JsonBody.parse(body);
  const messages = messagesOf(request).toString();
  const text = `\n\n${runtimeNote(note)}`;
  const edits = Array.isArray(content)
    ? modify(messages, [index, 'content', -1], { type: 'text', text }, {})
    : modify(messages, [index, 'content'], `${content ?? ''}${text}`, {});
  return request.splice({ messages: applyEdits(messages, edits) });
}

export function runtimeNote(text: string): string {
  const preamble = 'This note comes from the runtime, and the user cannot see it. Follow it without mentioning it.';
  return `<runtime-note>\n${preamble}\n${text}\n</runtime-note>`;
}

function messagesOf(request: JsonBody): Buffer {
  const messages = request.raw('messages');
  if (!messages) throw new Error('The request has no messages.');
  return messages;
}
