import type { OutgoingHttpHeaders } from 'node:http';

/** The way back to a client: the part of a `ServerResponse` that the relay uses. */
export interface Reply {
  readonly headersSent: boolean;
  readonly writableNeedDrain: boolean;
  readonly writableEnded: boolean;
  cork(): void;
  uncork(): void;
  writeHead(status: number, headers: OutgoingHttpHeaders): unknown;
  write(data: Buffer | string): unknown;
  end(data: Buffer | string): unknown;
  once(event: 'drain', listener: () => void): unknown;
}

export function replyWhole(reply: Reply, status: number, headers: OutgoingHttpHeaders, body: Buffer | string): void {
  reply.writeHead(status, {
    'content-type': 'application/json',
    ...headers,
    'content-length': Buffer.byteLength(body),
  });
  reply.end(body);
}

/** Keeps the answer to a request that the app makes of itself. */
export class KeptReply implements Reply {
  readonly writableNeedDrain = false;
  readonly writableEnded = false;
  headersSent = false;
  text = '';

  writeHead(): void {
    this.headersSent = true;
  }

  write(data: Buffer | string): void {
    this.text += data.toString();
  }

  end(data: Buffer | string): void {
    this.write(data);
  }

  cork(): void {}

  uncork(): void {}

  once(): void {}
}
