import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** The way back to a client: either `whole`, or `open`, any number of writes, and `end`. */
export interface Reply {
  readonly started: boolean;
  readonly needsDrain: boolean;
  whole(status: number, headers: OutgoingHttpHeaders, body: Buffer | string): void;
  open(headers: OutgoingHttpHeaders): void;
  /** `isLast` says that the end is likely to follow at once. */
  write(data: Buffer | string, isLast: boolean): void;
  end(data: string): void;
  onDrain(listener: () => void): void;
}

export function replyWhole(
  response: ServerResponse,
  status: number,
  headers: OutgoingHttpHeaders,
  body: Buffer | string,
): void {
  response.writeHead(status, {
    'content-type': 'application/json',
    ...headers,
    'content-length': Buffer.byteLength(body),
  });
  response.end(body);
}

export class HttpReply implements Reply {
  constructor(private readonly response: ServerResponse) {}

  get started(): boolean {
    return this.response.headersSent;
  }

  get needsDrain(): boolean {
    return this.response.writableNeedDrain;
  }

  whole(status: number, headers: OutgoingHttpHeaders, body: Buffer | string): void {
    replyWhole(this.response, status, headers, body);
  }

  open(headers: OutgoingHttpHeaders): void {
    this.response.writeHead(200, headers);
  }

  write(data: Buffer | string, isLast: boolean): void {
    const { response } = this;
    if (isLast) {
      // The upstream's end nearly always comes in the same read as its last frame, and then both take one write.
      // Not the response's own cork: under it, Node 24 sends what `end` is given after the chunk that ends the body.
      response.socket?.cork();
      setImmediate(() => response.writableEnded || response.socket?.uncork());
    }
    if (!response.chunkedEncoding || data.length === 0) return void response.write(data);
    // Node queues four writes for each chunk. Framed here it is one, which saves about a tenth of a frame's CPU.
    response.chunkedEncoding = false;
    if (typeof data === 'string') response.write(chunk(data, Buffer.byteLength(data)));
    else response.write(chunk(data.toString('latin1'), data.length), 'latin1');
    response.chunkedEncoding = true;
  }

  end(data: string): void {
    this.response.end(data);
  }

  onDrain(listener: () => void): void {
    this.response.once('drain', listener);
  }
}

const chunk = (text: string, bytes: number): string => `${bytes.toString(16)}\r\n${text}\r\n`;

/** Keeps the answer to a request that the app makes of itself. */
export class KeptReply implements Reply {
  readonly needsDrain = false;
  started = false;
  text = '';

  whole(_status: number, _headers: unknown, body: Buffer | string): void {
    this.write(body);
  }

  open(): void {
    this.started = true;
  }

  write(data: Buffer | string): void {
    this.text += data.toString();
  }

  end(data: string): void {
    this.write(data);
  }

  onDrain(): void {}
}
