import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { type Failure, Refusal } from '../protocols/failure';
import type { Exchange } from './exchange';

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
export function readBody(request: IncomingMessage, response: ServerResponse, exchange?: Exchange): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const declared = Number(request.headers['content-length']);
    if (declared > MAX_BODY_BYTES) throw new Refusal(TOO_LARGE);
    const encoding = request.headers['content-encoding']?.toLowerCase() || 'identity';
    const source = encoding === 'identity' ? request : decompressed(request, encoding);
    const chunks: Buffer[] = [];
    let whole: Buffer | undefined;
    let size = 0;
    let kept = 0;

    const release = (): void => {
      keptBytes -= kept;
      kept = 0;
    };
    const refuse = (failure: Failure): void => {
      clearTimeout(silence);
      release();
      source.removeAllListeners('data');
      chunks.length = 0;
      whole = undefined;
      request.unpipe().resume();
      if (source !== request) source.destroy();
      reject(new Refusal(failure));
    };
    const silence = setTimeout(() => {
      response.shouldKeepAlive = false;
      refuse(SILENT);
    }, SILENCE_MS);
    if (exchange) exchange.onStop = refuse;
    response.on('close', release);

    source.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size !== declared) silence.refresh();
      kept += chunk.length + PIECE_OVERHEAD;
      keptBytes += chunk.length + PIECE_OVERHEAD;
      if (size > MAX_BODY_BYTES) refuse(TOO_LARGE);
      else if (keptBytes > MAX_KEPT_BYTES) refuse(NO_ROOM);
      else if (source !== request || Number.isNaN(declared)) chunks.push(chunk);
      else if (chunk.length === declared) complete(chunk);
      else {
        // Copying each piece as it comes overlaps with the upload, and never stalls other streams for long.
        whole ??= Buffer.allocUnsafeSlow(declared);
        chunk.copy(whole, size - chunk.length);
        if (size === declared) complete(whole);
      }
    });
    const complete = (body: Buffer): void => {
      clearTimeout(silence);
      if (exchange) exchange.onStop = undefined;
      resolve(body);
    };
    if (source !== request || !declared) source.on('end', () => complete(Buffer.concat(chunks.splice(0))));
    const unreadable = ({ message }: Error): void =>
      refuse({ status: 400, code: 'unreadable_body', message: `The request body could not be read: ${message}.` });
    for (const stream of source === request ? [request] : [request, source]) stream.on('error', unreadable);
  });
}

function decompressed(request: IncomingMessage, encoding: string): Readable {
  const decompressor = DECOMPRESSORS.get(encoding);
  if (decompressor) return request.pipe(decompressor());
  const message = `Content-Encoding "${encoding}" is not supported. Use gzip, deflate, br or none.`;
  throw new Refusal({ status: 415, code: 'unsupported_encoding', message });
}
