import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { asObject, type JsonObject, parseObject } from '../protocols/json';

/** The official clients, pointed at a proxy's origin. */
export function sdkClients(origin: string, fetch?: typeof globalThis.fetch) {
  const options = { apiKey: 'unused', maxRetries: 0, fetch };
  return {
    anthropic: new Anthropic({ ...options, baseURL: origin }),
    openai: new OpenAI({ ...options, baseURL: `${origin}/v1` }),
  };
}

/** Clients that get `stream` for an answer, without a socket. */
export function sdkClientsReading(stream: string) {
  const headers = { 'content-type': 'text/event-stream' };
  return sdkClients('http://127.0.0.1:9', async () => new Response(stream, { headers }));
}

/** The JSON payloads of a stream. Throws where an `event:` line does not name its payload's type. */
export function payloadsOf(stream: string): JsonObject[] {
  return [...stream.matchAll(/^(?:event: (.*)\n)?data: (\{.*)$/gm)].map(([, name, data = '']) => {
    const payload = asObject(parseObject(data));
    if (name !== payload.type) throw new Error(`The event "${name}" holds ${data}`);
    return payload;
  });
}
