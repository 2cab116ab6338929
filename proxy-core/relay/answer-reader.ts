import type { IncomingHttpHeaders } from 'node:http';
import { withoutKey } from '../backends/redact';
import type { Endpoint } from '../contract/kind';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import type { AnswerDecoder, AnswerEvent, Frame } from '../protocols/events';
import { Refusal, readFailure } from '../protocols/failure';
import { type JsonObject, parseObject } from '../protocols/json';
import { JsonIntake } from '../protocols/json-body';
import { readSseData, SseSplitter } from '../protocols/sse';

const MAX_FRAME_BYTES = 64 * 1024 * 1024;
/** 2,048 embeddings of 3,072 numbers come to nearly 200 MiB. */
const MAX_WHOLE_BYTES = 256 * 1024 * 1024;
/** What a frame that is kept takes besides its bytes. */
export const FRAME_OVERHEAD = 512;

const isError = (event: AnswerEvent) => event.type === 'error';
const refuse = (code: string, message: string): Refusal => new Refusal({ status: 502, code, message });

/**
 * Turns an upstream answer's bytes into frames, with the backend's key taken out of any error. Both methods throw a
 * `Refusal` for what cannot be an answer.
 */
export class AnswerReader {
  readonly streamed: boolean;
  private readonly decoder: AnswerDecoder;
  private readonly splitter = new SseSplitter();
  private readonly chunks: Buffer[] = [];
  /** Nothing reads an embedding's vectors, and building millions of numbers would stall every other stream. */
  private readonly embeddings: JsonIntake | undefined;
  private size = 0;

  constructor(
    readonly status: number,
    readonly headers: IncomingHttpHeaders,
    endpoint: Endpoint,
    private readonly askedForStream: boolean,
    private readonly key: string | null = null,
  ) {
    const type = String(headers['content-type']);
    const mislabelled = askedForStream && !/json|html/.test(type);
    this.streamed = status < 300 && (type.includes('text/event-stream') || mislabelled);
    this.embeddings = endpoint === 'embeddings' && status < 300 ? new JsonIntake(MAX_WHOLE_BYTES) : undefined;
    this.decoder = ENDPOINT_FACTS[endpoint].newDecoder();
  }

  /** Hands on each frame as soon as it is decoded. */
  push(chunk: Buffer, take: (frame: Frame) => void): void {
    if (this.splitter.pendingBytes > MAX_FRAME_BYTES) {
      throw refuse('answer_too_large', 'The backend sent a single frame of more than 64 MiB.');
    }
    if (this.size > MAX_WHOLE_BYTES)
      throw refuse('answer_too_large', 'The backend sent an answer of more than 256 MiB.');
    if (!this.streamed) {
      this.chunks.push(chunk);
      this.embeddings?.push(chunk);
      this.size += chunk.length;
      return;
    }
    const events = this.splitter.push(chunk);
    // A stream that nobody asked for may have to be gathered into one answer.
    if (!this.askedForStream) this.size += chunk.length + events.length * FRAME_OVERHEAD;
    for (const bytes of events) take(this.eventFrame(bytes));
  }

  /** The whole of an answer that was not streamed, or what followed a stream's last blank line. */
  end(): Frame | undefined {
    if (!this.streamed) return this.wholeFrame(this.chunks.splice(0));
    return this.splitter.pendingBytes > 0 ? this.eventFrame(this.splitter.rest()) : undefined;
  }

  private eventFrame(bytes: Buffer): Frame {
    const data = readSseData(bytes);
    const done = data === '[DONE]';
    const payload = data && !done ? parseObject(data) : undefined;
    const frame = { bytes, payload, done, events: payload ? this.decoder.frame(payload) : [] };
    return this.key && !done && (!payload || frame.events.some(isError)) ? this.hideKey(frame) : frame;
  }

  private wholeFrame(chunks: Buffer[]): Frame {
    const { status, headers } = this;
    if (status >= 300 && status < 400) {
      const location = withoutKey(String(headers.location), this.key);
      const message = `The backend redirects to ${location}. Redirects are not followed; correct its URL.`;
      throw refuse('upstream_redirect', message);
    }
    const summary = this.embeddings && withoutVectors(this.embeddings);
    const events = summary && this.decoder.whole(summary);
    if (events && !events.some(isError)) {
      const [bytes = Buffer.alloc(0), ...moreBytes] = chunks;
      return { bytes, moreBytes, payload: summary, done: false, events };
    }
    const bytes = Buffer.concat(chunks);
    const payload = this.embeddings ? summary : parseObject(bytes.toString());
    if (status >= 400) {
      const text = bytes.toString();
      const excerpt =
        text.trim() && `The backend answered ${status}: ${withoutKey(text.trim(), this.key).slice(0, 300)}`;
      const failure = readFailure(payload ?? { error: excerpt }, status);
      return this.hideKey({ bytes, payload, done: false, events: [{ type: 'error', failure }] });
    }
    if (!payload) throw refuse('invalid_answer', `The backend answered ${status} with something that is not JSON.`);
    const frame = { bytes, payload, done: false, events: this.decoder.whole(payload) };
    return frame.events.some(isError) ? this.hideKey(frame) : frame;
  }

  private hideKey(frame: Frame): Frame {
    for (const { failure } of frame.events.filter(isError)) {
      failure.message = withoutKey(failure.message, this.key);
      failure.code = withoutKey(failure.code, this.key);
    }
    // JSON has many ways to escape a key, so it is looked for in the parsed text, and the frame written anew.
    const text = frame.payload ? JSON.stringify(frame.payload) : frame.bytes.toString();
    const hidden = withoutKey(text, this.key);
    if (hidden === text) return frame;
    if (!frame.payload) return { ...frame, bytes: Buffer.from(hidden) };
    const eventLine = /^event:.*\r?\n/m.exec(frame.bytes.toString())?.[0] ?? '';
    const bytes = Buffer.from(this.streamed ? `${eventLine}data: ${hidden}\n\n` : hidden);
    return { ...frame, bytes, payload: parseObject(hidden) };
  }
}

function withoutVectors(intake: JsonIntake): JsonObject | undefined {
  try {
    return intake.end().parsedWithout('data');
  } catch {
    return undefined;
  }
}
