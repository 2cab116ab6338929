import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { Refusal } from '../protocols/failure';

export const MAX_BODY_BYTES = 64 * 1024 * 1024;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);

const tooLarge = () =>
  new Refusal({ status: 413, code: 'request_too_large', message: 'The request body is larger than 64 MiB.' });

/** Rejects with a `Refusal`. What is left of a refused body is read and dropped, so that the client gets the answer. */
export function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
    const encoding = request.headers['content-encoding']?.toLowerCase() ?? 'identity';
    const source = encoding === 'identity' ? request : decompressed(request, encoding);
    const chunks: Buffer[] = [];
    let size = 0;

    const refuse = (refusal: Refusal): void => {
      source.removeAllListeners('data');
      chunks.length = 0;
      request.unpipe().resume();
      if (source !== request) source.destroy();
      reject(refusal);
    };
    source.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) refuse(tooLarge());
      else chunks.push(chunk);
    });
    source.on('end', () => {
      const parts = chunks.splice(0);
      resolve(parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts));
    });
    const unreadable = (error: Error): void => {
      const message = `The request body could not be read: ${error.message}.`;
      refuse(new Refusal({ status: 400, code: 'unreadable_body', message }));
    };
    for (const stream of source === request ? [request] : [request, source]) stream.on('error', unreadable);
  });
}

function decompressed(request: IncomingMessage, encoding: string): Readable {
  const decompressor = DECOMPRESSORS.get(encoding);
  if (decompressor) return request.pipe(decompressor());
  const message = `Content-Encoding "${encoding}" is not supported. Use gzip, deflate, br or none.`;
  throw new Refusal({ status: 415, code: 'unsupported_encoding', message });
}
