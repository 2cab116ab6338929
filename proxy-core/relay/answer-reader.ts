import type { IncomingHttpHeaders } from 'node:http';
import type { Endpoint } from '../contract/kind';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import type { AnswerDecoder, Frame } from '../protocols/events';
import { Refusal, readFailure } from '../protocols/failure';
import { parseObject } from '../protocols/json';
import { readSseData, SseSplitter } from '../protocols/sse';

export const MAX_FRAME_BYTES = 256 * 1024 * 1024;

const refuse = (code: string, message: string): Refusal => new Refusal({ status: 502, code, message });

/** Turns an upstream answer's bytes into frames. Both methods throw a `Refusal` for what cannot be an answer. */
export class AnswerReader {
  readonly streamed: boolean;
  private readonly decoder: AnswerDecoder;
  private readonly splitter = new SseSplitter();
  private readonly chunks: Buffer[] = [];
  private size = 0;

  constructor(
    readonly status: number,
    readonly headers: IncomingHttpHeaders,
    endpoint: Endpoint,
    askedForStream: boolean,
  ) {
    const type = String(headers['content-type']);
    const mislabelled = askedForStream && !/json|html/.test(type);
    this.streamed = status < 300 && (type.includes('text/event-stream') || mislabelled);
    this.decoder = ENDPOINT_FACTS[endpoint].newDecoder();
  }

  push(chunk: Buffer): Frame[] {
    if (this.size + this.splitter.pendingBytes > MAX_FRAME_BYTES) {
      throw refuse('answer_too_large', 'The backend sent an answer, or a single frame, of more than 256 MiB.');
    }
    if (this.streamed) return this.splitter.push(chunk).map((bytes) => this.eventFrame(bytes));
    this.chunks.push(chunk);
    this.size += chunk.length;
    return [];
  }

  /** The whole of an answer that was not streamed, or what followed a stream's last blank line. */
  end(): Frame | undefined {
    if (!this.streamed) return this.wholeFrame(Buffer.concat(this.chunks.splice(0)));
    return this.splitter.pendingBytes > 0 ? this.eventFrame(this.splitter.rest()) : undefined;
  }

  private eventFrame(bytes: Buffer): Frame {
    const data = readSseData(bytes);
    const done = data === '[DONE]';
    const payload = data && !done ? parseObject(data) : undefined;
    return { bytes, payload, done, events: payload ? this.decoder.frame(payload) : [] };
  }

  private wholeFrame(bytes: Buffer): Frame {
    const { status, headers } = this;
    if (status >= 300 && status < 400) {
      const message = `The backend redirects to ${headers.location}. Redirects are not followed; correct its URL.`;
      throw refuse('upstream_redirect', message);
    }
    const text = bytes.toString();
    const payload = parseObject(text);
    if (status >= 400) {
      const excerpt = text.trim() && `The backend answered ${status}: ${text.trim().slice(0, 300)}`;
      const failure = readFailure(payload ?? { error: excerpt }, status);
      return { bytes, payload, done: false, events: [{ type: 'error', failure }] };
    }
    if (!payload) throw refuse('invalid_answer', `The backend answered ${status} with something that is not JSON.`);
    return { bytes, payload, done: false, events: this.decoder.whole(payload) };
  }
}
