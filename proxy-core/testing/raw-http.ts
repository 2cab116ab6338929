import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, type RequestOptions, request } from 'node:http';
import { text } from 'node:stream/consumers';

export interface RawAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** Unlike `fetch`, this sends any Host or Origin, and reads nothing until asked. */
export async function rawResponse(
  url: string,
  options: RequestOptions,
  body?: string | Buffer,
): Promise<IncomingMessage> {
  const [response] = await once(request(url, { agent: false, ...options }).end(body), 'response');
  return response;
}

export async function rawRequest(url: string, options: RequestOptions, body?: string | Buffer): Promise<RawAnswer> {
  const response = await rawResponse(url, options, body);
  return { status: response.statusCode ?? 0, headers: response.headers, text: await text(response) };
}
