import type { Endpoint } from '../contract/kind';
import { ChatDecoder } from './chat/decode';
import type { WireProtocol } from './errors';
import type { AnswerDecoder, AnswerEvent, Frame } from './events';
import { asObject, type JsonObject } from './json';
import { MessagesDecoder } from './messages/decode';
import { ResponsesDecoder } from './responses/decode';

export interface EndpointFacts {
  path: string;
  /** The shape of its errors and heartbeats. */
  protocol: WireProtocol;
  newDecoder(): AnswerDecoder;
  /** Whether a stream reports usage only under `stream_options`. */
  hasUsageFlag: boolean;
  maxTokensFields: readonly string[];
}

/** An embedding has no output, so its usage states none. */
class EmbeddingsDecoder extends ChatDecoder {
  override whole(payload: JsonObject): AnswerEvent[] {
    return super
      .whole(payload)
      .map((event) =>
        event.type === 'usage' ? { ...event, counts: { ...event.counts, completion_tokens: 0 } } : event,
      );
  }
}

const chat: EndpointFacts = {
  path: '/v1/chat/completions',
  protocol: 'chat',
  newDecoder: () => new ChatDecoder(),
  hasUsageFlag: true,
  maxTokensFields: ['max_completion_tokens', 'max_tokens'],
};

const messages: EndpointFacts = {
  path: '/v1/messages',
  protocol: 'messages',
  newDecoder: () => new MessagesDecoder(),
  hasUsageFlag: false,
  maxTokensFields: ['max_tokens'],
};

export const ENDPOINT_FACTS: Record<Endpoint, EndpointFacts> = {
  chat,
  completions: { ...chat, path: '/v1/completions' },
  embeddings: { ...chat, path: '/v1/embeddings', newDecoder: () => new EmbeddingsDecoder(), hasUsageFlag: false },
  responses: {
    path: '/v1/responses',
    protocol: 'responses',
    newDecoder: () => new ResponsesDecoder(),
    hasUsageFlag: false,
    maxTokensFields: ['max_output_tokens'],
  },
  messages,
  count_tokens: { ...messages, path: '/v1/messages/count_tokens' },
};

const LAST_EVENTS = new Set<unknown>(['message_stop', 'response.completed', 'response.incomplete', 'response.failed']);

/** Whether a client takes this frame for the end of its stream. */
export function isLastFrame(frame: Frame): boolean {
  return frame.done || LAST_EVENTS.has(frame.payload?.type);
}

/** The part of a frame that names the model: Messages and Responses nest it. */
export function answerHead(payload: JsonObject): JsonObject {
  return asObject(payload.message ?? payload.response ?? payload);
}
