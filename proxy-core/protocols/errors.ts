import type { Failure } from './failure';
import { asCount, asObject, type JsonObject } from './json';
import { newResponse } from './responses/response';
import { DONE, sseData, sseEvent } from './sse';

export type WireProtocol = 'chat' | 'responses' | 'messages';

const ERROR_TYPES = new Map([
  [401, 'authentication_error'],
  [403, 'permission_error'],
  [404, 'not_found_error'],
  [429, 'rate_limit_error'],
]);
const MESSAGES_ERROR_TYPES = new Map([
  ...ERROR_TYPES,
  [402, 'billing_error'],
  [413, 'request_too_large'],
  [504, 'timeout_error'],
  [529, 'overloaded_error'],
]);

function openAiError({ status, code, message }: Failure) {
  const type = ERROR_TYPES.get(status) ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { error: { message, type, param: null, code } };
}

function messagesError({ status, code, message }: Failure) {
  const type = MESSAGES_ERROR_TYPES.get(status) ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  return { type: 'error', error: { type, message, code } };
}

/** The JSON text of an HTTP error. */
export function errorBody(protocol: WireProtocol, failure: Failure): string {
  return JSON.stringify(protocol === 'messages' ? messagesError(failure) : openAiError(failure));
}

const nextNumber = (opened: JsonObject): number => (asCount(opened.sequence_number) ?? 0) + 1;

/** OpenAI's stream helper refuses any other first event, and lets a second one replace this. */
const standInOpening = () => ({ type: 'response.created', sequence_number: 0, response: newResponse('') });

/** How a stream ends after a failure. `opened` is the last payload sent that held a Responses `response`. */
export function errorFrames(protocol: WireProtocol, failure: Failure, opened?: JsonObject): string {
  if (protocol === 'chat') return sseData(openAiError(failure)) + DONE;
  if (protocol === 'messages') return sseEvent(messagesError(failure));
  if (!opened) {
    const opening = standInOpening();
    return sseEvent(opening) + errorFrames(protocol, failure, opening);
  }
  const error = { code: failure.code, message: failure.message };
  const response = { ...asObject(opened.response), status: 'failed', error };
  return sseEvent({ type: 'response.failed', sequence_number: nextNumber(opened), response });
}

// The empty id keeps OpenAI's stream helper from taking this chunk's fields for the answer's.
const EMPTY_CHUNK = sseData({
  id: '',
  object: 'chat.completion.chunk',
  created: 0,
  model: '',
  choices: [{ index: 0, delta: {}, finish_reason: null }],
});

/** A data event that says nothing. Codex and Qwen Code give up on a stream that sends only comments. */
export function heartbeatFrame(protocol: WireProtocol, opened?: JsonObject): string {
  if (protocol === 'chat') return EMPTY_CHUNK;
  if (protocol === 'messages') return sseEvent({ type: 'ping' });
  // `response.in_progress` replaces a client's copy of the output, which a relay does not keep.
  if (opened) return sseEvent({ type: 'keepalive', sequence_number: nextNumber(opened) });
  const opening = standInOpening();
  return sseEvent(opening) + sseEvent({ ...opening, type: 'response.in_progress', sequence_number: 1 });
}

const OVERFLOW_CODE = 'context_length_exceeded';
const OVERFLOW_SIGNS = [
  /context_length_exceeded|exceed_context_size/,
  /maximum (context|model|prompt) length/i,
  /(exceed(s|ed)?|(longer|greater|larger) than) [\w' ]{0,30}context (length|size|window|limit)/i,
  /context (length|size|window) (has been |was |is )?exceeded/i,
  /(prompt|input) (is )?too long/i,
  /input (length|token count).{0,30} exceeds the maximum/i,
  /input tokens exceed the configured limit/i,
  /loaded with context length of only/i,
];

/** A rate limit may speak of tokens too, and compacting for one would throw history away for nothing. */
export function isContextOverflow({ status, code, message }: Failure): boolean {
  return status !== 429 && OVERFLOW_SIGNS.some((sign) => sign.test(code) || sign.test(message));
}

// Clients compact on finding a phrase of their own vendor's in the message; Codex goes by the code.
const OPENAI_OVERFLOW = "The input exceeds the context window, the model's maximum context length";
const OVERFLOW_WORDING = { chat: OPENAI_OVERFLOW, responses: OPENAI_OVERFLOW, messages: 'prompt is too long' };

/** Words a context overflow so that the client compacts its history. Any other failure is returned as it is. */
export function wordedForClient(protocol: WireProtocol, failure: Failure): Failure {
  if (!isContextOverflow(failure)) return failure;
  const wording = OVERFLOW_WORDING[protocol];
  const message = failure.message.startsWith(wording) ? failure.message : `${wording}: ${failure.message}`;
  return { status: 400, code: OVERFLOW_CODE, message };
}
