const LF = 0x0a;
const CR = 0x0d;
const NO_BYTES = Buffer.alloc(0);

export const DONE = 'data: [DONE]\n\n';

export function sseData(payload: unknown): string {
  return `data: ${JSON.stringify(payload)}\n\n`;
}

/** Anthropic's SDK dispatches on the `event:` line, so typed events always carry it. */
export function sseEvent<Payload extends { type: string }>(payload: Payload): string {
  return `event: ${payload.type}\n${sseData(payload)}`;
}

/** Cuts a byte stream into events without changing a byte. Lines end in LF or CRLF. */
export class SseSplitter {
  private pending: Buffer[] = [];
  private atLineStart = true;
  pendingBytes = 0;

  push(chunk: Buffer): Buffer[] {
    const events: Buffer[] = [];
    let eventStart = 0;
    let at = 0;
    while (at < chunk.length) {
      if (this.atLineStart && chunk[at] === CR) {
        at += 1;
      } else if (this.atLineStart && chunk[at] === LF) {
        at += 1;
        events.push(this.complete(at - eventStart === chunk.length ? chunk : chunk.subarray(eventStart, at)));
        eventStart = at;
      } else {
        const lineEnd = chunk.indexOf(LF, at);
        this.atLineStart = lineEnd !== -1;
        at = this.atLineStart ? lineEnd + 1 : chunk.length;
      }
    }
    if (eventStart < chunk.length) {
      this.pending.push(chunk.subarray(eventStart));
      this.pendingBytes += chunk.length - eventStart;
    }
    return events;
  }

  /** What followed the last blank line. */
  rest(): Buffer {
    return this.complete(NO_BYTES);
  }

  private complete(tail: Buffer): Buffer {
    if (this.pendingBytes === 0) return tail;
    const event = Buffer.concat([...this.pending, tail]);
    this.pending = [];
    this.pendingBytes = 0;
    return event;
  }
}

/** An event's data, trimmed; undefined when it has none, like a comment. */
export function readSseData(event: Buffer): string | undefined {
  const text = event.toString();
  if (text.startsWith('data:') && text.indexOf('\n') === text.length - 2) return text.slice(5).trim();

  const data: string[] = [];
  for (const line of text.trimStart().split('\n')) {
    if (line.startsWith('data:')) data.push(line.slice(5).trim());
    // Older llama-server builds send an error as a field of its own.
    else if (line.startsWith('error:')) return `{"error":${line.slice(6)}}`;
  }
  return data.length > 0 ? data.join('\n') : undefined;
}
