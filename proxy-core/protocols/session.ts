import type { IncomingHttpHeaders } from 'node:http';
import { asObject, asString, parseObject } from './json';
import type { JsonBody } from './json-body';

const SESSION_HEADERS = [
  'x-session-id',
  'x-conversation-id',
  'x-openwebui-chat-id',
  'x-opencode-session-id',
  'x-claude-code-session-id',
  // Codex, then pi.
  'session-id',
  'session_id',
];

/** The id that a client gives its conversation, wherever it puts it. */
export function statedSession(headers: IncomingHttpHeaders, body: JsonBody): string | undefined {
  const metadata = asObject(body.value('metadata'));
  const stated = [
    body.value('conversation_id'),
    body.value('session_id'),
    metadata.conversation_id,
    metadata.session_id,
    metadata.chat_id,
    // Claude Code's user id is a JSON text.
    metadata.user_id && parseObject(asString(metadata.user_id))?.session_id,
    ...SESSION_HEADERS.map((name) => headers[name]),
  ];
  return stated.map(asString).find(Boolean);
}
