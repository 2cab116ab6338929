import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { type Failure, Refusal, toFailure } from '../protocols/failure';
import { type JsonBody, JsonIntake } from '../protocols/json-body';
import { CLIENT_LEFT, type Exchange } from './exchange';

export const MAX_BODY_BYTES = 64 * 1024 * 1024;
/** A body is kept until its answer has ended, for retries. This bounds all of them together. */
const MAX_KEPT_BYTES = 8 * MAX_BODY_BYTES;
/** What a piece takes besides its bytes, which matters when a body comes a byte at a time. */
const PIECE_OVERHEAD = 256;
const SILENCE_MS = 30_000;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);

const TOO_LARGE = { status: 413, code: 'request_too_large', message: 'The request body is larger than 64 MiB.' };
const SILENT = { status: 408, code: 'body_timeout', message: 'No more of the request body arrived for 30 s.' };
const NO_ROOM = {
  status: 503,
  code: 'too_many_bodies',
  message: 'The requests under way hold 512 MiB together. Try again when some have ended.',
  retryAfterSeconds: 1,
};

let keptBytes = 0;

/** Rejects with a `Refusal`. What is left of a refused body is read and dropped, so that the client gets the answer. */
export async function readBody(
  request: IncomingMessage,
  response: ServerResponse,
  exchange?: Exchange,
): Promise<JsonBody> {
  const declared = Number(request.headers['content-length']);
  if (declared > MAX_BODY_BYTES) throw new Refusal(TOO_LARGE);
  const encoding = request.headers['content-encoding']?.toLowerCase() || 'identity';
  const source = encoding === 'identity' ? request : decompressed(request, encoding);
  const upload = new Upload(source === request ? declared : Number.NaN);
  response.on('close', () => {
    upload.discard();
    request.resume();
  });

  // By the next turn, Node has parsed all that came with the head. For most requests that is the whole body.
  await undefined;
  try {
    const arrived: Buffer | null = source.read();
    if (arrived) upload.add(arrived);
    if (!upload.complete) await restOf(upload, request, source, response, exchange);
  } catch (error) {
    upload.discard();
    request.unpipe().resume();
    if (source !== request) source.destroy();
    throw error;
  }
  return upload.body();
}

/** One body's share of the limits. */
class Upload {
  private intake: JsonIntake | undefined = new JsonIntake();
  private size = 0;
  private kept = 0;

  constructor(private readonly declared: number) {}

  get complete(): boolean {
    return this.size === this.declared;
  }

  add(piece: Buffer): void {
    if (!this.intake) throw new Refusal(CLIENT_LEFT);
    this.size += piece.length;
    this.kept += piece.length + PIECE_OVERHEAD;
    keptBytes += piece.length + PIECE_OVERHEAD;
    if (this.size > MAX_BODY_BYTES) throw new Refusal(TOO_LARGE);
    if (keptBytes > MAX_KEPT_BYTES) throw new Refusal(NO_ROOM);
    this.intake.push(piece);
  }

  body(): JsonBody {
    if (!this.intake) throw new Refusal(CLIENT_LEFT);
    return this.intake.end();
  }

  /** The connection may live on for minutes, and must not keep what no longer counts. */
  discard(): void {
    keptBytes -= this.kept;
    this.kept = 0;
    this.intake = undefined;
  }
}

function restOf(
  upload: Upload,
  request: IncomingMessage,
  source: Readable,
  response: ServerResponse,
  exchange?: Exchange,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const settle = (failure?: Failure): void => {
      clearTimeout(silence);
      source.removeAllListeners('data');
      if (exchange?.onStop === settle) exchange.onStop = undefined;
      if (failure) reject(new Refusal(failure));
      else resolve();
    };
    const silence = setTimeout(() => {
      response.shouldKeepAlive = false;
      settle(SILENT);
    }, SILENCE_MS);
    if (exchange) exchange.onStop = settle;

    source.on('end', settle).on('data', (piece: Buffer) => {
      try {
        upload.add(piece);
        if (upload.complete) settle();
        else silence.refresh();
      } catch (error) {
        settle(toFailure(error));
      }
    });
    const unreadable = ({ message }: Error): void =>
      settle({ status: 400, code: 'unreadable_body', message: `The request body could not be read: ${message}.` });
    for (const stream of new Set([request, source])) stream.on('error', unreadable);
  });
}

function decompressed(request: IncomingMessage, encoding: string): Readable {
  const decompressor = DECOMPRESSORS.get(encoding);
  if (decompressor) return request.pipe(decompressor());
  const message = `Content-Encoding "${encoding}" is not supported. Use gzip, deflate, br or none.`;
  throw new Refusal({ status: 415, code: 'unsupported_encoding', message });
}
