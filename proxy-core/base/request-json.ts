import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';

export interface JsonRequest {
  method?: string;
  bearer?: string;
  json?: object;
  signal?: AbortSignal;
}

export interface JsonAnswer {
  status: number;
  /** Undefined when the answer is empty or not JSON. */
  body: unknown;
}

/** Follows no redirect. The global `fetch` takes longer to load than most commands take in all. */
export async function requestJson(
  url: string,
  { method, bearer, json, signal }: JsonRequest = {},
): Promise<JsonAnswer> {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  const headers = {
    ...(bearer && { authorization: `Bearer ${bearer}` }),
    ...(json && { 'content-type': 'application/json' }),
  };
  const sent = request(url, { method, headers, signal, agent: false }).end(json && JSON.stringify(json));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  // From here on, a failure shows in the reading of the answer.
  sent.on('error', () => {});
  const text = (await response.setEncoding('utf8').toArray()).join('');
  return { status: response.statusCode ?? 0, body: parsed(text) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
