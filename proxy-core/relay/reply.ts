import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

export type WholeBody = Buffer | string | Buffer[];

/** The way back to a client: either `whole`, or `open`, any number of writes, and `end`. */
export interface Reply {
  readonly started: boolean;
  readonly needsDrain: boolean;
  whole(status: number, headers: OutgoingHttpHeaders, body: WholeBody): void;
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
  body: WholeBody,
): void {
  const parts = [body].flat();
  response.writeHead(status, {
    'content-type': 'application/json',
    ...headers,
    'content-length': parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0),
  });
  const last = parts.pop();
  for (const part of parts) response.write(part);
  response.end(last);
}

/** Writes this close together are likely to come from one read, and are sent together. */
const BURST_MS = 1;

/**
 * A stream's frames go straight to the socket. Through the response, each would be four writes and wait for the next
 * tick, which is about a sixth of a frame's CPU.
 */
export class HttpReply implements Reply {
  started = false;
  /** Set while a stream is open. */
  private socket: Socket | null = null;
  private chunked = true;
  private wroteAt = 0;

  constructor(private readonly response: ServerResponse) {}

  get needsDrain(): boolean {
    return this.socket?.writableNeedDrain ?? false;
  }

  whole(status: number, headers: OutgoingHttpHeaders, body: WholeBody): void {
    this.started = true;
    replyWhole(this.response, status, headers, body);
  }

  open(headers: OutgoingHttpHeaders): void {
    const { response } = this;
    this.started = true;
    response.writeHead(200, headers);
    this.socket = response.socket;
    this.chunked = response.chunkedEncoding;
  }

  write(data: Buffer | string, isLast: boolean): void {
    const { socket, wroteAt } = this;
    if (!socket?.writable) return;
    this.wroteAt = performance.now();
    // The upstream's end nearly always comes in the same read as its last frame, and then both take one write.
    if (isLast || this.wroteAt - wroteAt < BURST_MS) this.gather(socket);
    const isFirst = wroteAt === 0;
    if (isFirst) {
      socket.cork();
      // This sends the head. `flushHeaders` would encode it as UTF-8.
      this.response.write('', 'latin1');
    }
    if (!this.chunked || data.length === 0) socket.write(data);
    else if (typeof data === 'string') socket.write(chunk(data, Buffer.byteLength(data)));
    else socket.write(chunk(data.toString('latin1'), data.length), 'latin1');
    if (isFirst) socket.uncork();
    // Held until the next turn, a full buffer would pass less in each turn than is read in it.
    if (socket.writableNeedDrain) socket.uncork();
  }

  end(data: string): void {
    this.socket = null;
    this.response.end(data);
  }

  onDrain(listener: () => void): void {
    this.socket?.once('drain', listener);
  }

  /** Ending the response lifts the cork too. */
  private gather(socket: Socket): void {
    if (socket.writableCorked) return;
    socket.cork();
    setImmediate(() => this.socket?.uncork());
  }
}

const chunk = (text: string, bytes: number): string => `${bytes.toString(16)}\r\n${text}\r\n`;

/** Keeps the answer to a request that the app makes of itself. */
export class KeptReply implements Reply {
  readonly needsDrain = false;
  started = false;
  text = '';

  whole(_status: number, _headers: unknown, body: WholeBody): void {
    this.write(Array.isArray(body) ? Buffer.concat(body) : body);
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
