import { expect, test } from 'vitest';
import { JsonBody } from '../protocols/json-body';
import { Sessions } from './sessions';

const caller = ({ user = 'local', headers = {}, body = {} } = {}) => ({
  account: user,
  headers,
  clientBody: JsonBody.parse(Buffer.from(JSON.stringify(body))),
});
const OPENING = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: [{ type: 'text', text: 'Fix it' }] },
];
const after = (id) => [
  ...OPENING,
  { role: 'assistant', content: null, tool_calls: [{ id }] },
  { role: 'tool', content: 'ok' },
];

test.each([
  ['opencode', { headers: { 'x-opencode-session-id': 'key', 'x-session-id': 'key' } }],
  ['Codex', { headers: { 'session-id': 'key', 'x-client-request-id': 'other' } }],
  ['Claude Code', { headers: { 'x-claude-code-session-id': 'key' } }],
  ['Claude Code, by its body', { body: { metadata: { user_id: '{"device_id":"d","session_id":"key"}' } } }],
  ['pi, with affinity headers', { headers: { session_id: 'key' } }],
  ['Open WebUI', { headers: { 'x-openwebui-chat-id': 'key' } }],
  ['a body before a header', { body: { conversation_id: 'key' }, headers: { 'x-session-id': 'other' } }],
  ['metadata', { body: { metadata: { chat_id: 'key', user_id: 'someone' } } }],
])('%s names its session', (_, given) => {
  expect(new Sessions().of(caller(given), OPENING).key).toBe('key');
});

test('Qwen Code and pi, which name none, keep one session, and chats that open alike stay apart', () => {
  const sessions = new Sessions();
  const keyOf = (messages) => sessions.of(caller(), messages).key;
  const first = [keyOf(OPENING), keyOf(OPENING), keyOf(after('a'))];
  const second = [keyOf(OPENING), keyOf(after('b'))];
  first.push(keyOf([...after('a'), { role: 'assistant', content: 'Done' }, { role: 'user', content: 'More' }]));

  expect([new Set(first).size, new Set(second).size]).toEqual([1, 1]);
  expect(second[0]).not.toBe(first[0]);
  expect(keyOf([OPENING[0], { role: 'user', content: 'Another task' }])).not.toBeOneOf([...first, ...second]);
  expect(new Sessions().of(caller(), after('a')).key).toBe(first[0]);
});

test('two users never share a session, and a long id is shortened', () => {
  const sessions = new Sessions();
  const headers = { 'x-session-id': 'x'.repeat(5000) };
  const session = sessions.of(caller({ user: 'laptop', headers }), OPENING);
  expect(sessions.of(caller({ user: 'laptop', headers }), OPENING)).toBe(session);
  expect(sessions.of(caller({ user: 'ci', headers }), OPENING)).not.toBe(session);
  expect(session.key).toHaveLength(16);
});
