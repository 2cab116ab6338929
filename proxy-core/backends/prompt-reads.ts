import type { OnReadOpts, Socket } from 'node:net';

/** Each read is copied out at once, so all sockets can share it. */
const buffer = Buffer.allocUnsafeSlow(64 * 1024);

/**
 * A socket's `onread`, for streams of small frames. By default Node allocates 64 KB for each read, and tells the
 * reader a tick later.
 */
export const PROMPT_READS: OnReadOpts = {
  buffer,
  callback(this: Socket, length: number): boolean {
    const bytes = Buffer.allocUnsafe(length);
    buffer.copy(bytes, 0, 0, length);
    this.push(bytes);
    this.emit('readable');
    return this.readableLength < this.readableHighWaterMark;
  },
};
