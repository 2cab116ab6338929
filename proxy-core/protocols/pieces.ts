export const sizeOf = (parts: readonly Buffer[]): number => parts.reduce((sum, part) => sum + part.length, 0);

/** Copies only when there are several. */
export const joined = (parts: readonly Buffer[]): Buffer =>
  parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);

/** Joins neighbours for as long as the result stays within `bytes`. One at a time, so the first can be sent at once. */
export function* joinedUpTo(bytes: number, parts: readonly Buffer[]): Generator<Buffer> {
  const run: Buffer[] = [];
  let size = 0;
  for (const part of parts) {
    if (size > 0 && size + part.length > bytes) {
      yield joined(run.splice(0));
      size = 0;
    }
    run.push(part);
    size += part.length;
  }
  yield joined(run);
}

/** Each piece costs a write of its own, so a run of this many is copied together if that takes few bytes. */
const RUN = 256;
const SMALL_RUN_BYTES = 256 * 1024;

/** Bytes that stay in the pieces in which they arrived, since copying a large body together stalls other streams. */
export class Pieces {
  length = 0;
  private readonly pieces: Buffer[] = [];
  private readonly starts: number[] = [];
  private added = 0;

  add(piece: Buffer): void {
    this.pieces.push(piece);
    this.starts.push(this.length);
    this.length += piece.length;
    if (++this.added % RUN === 0) this.joinSmallRun();
  }

  /** Appends to `parts`, and returns it. */
  slice(start: number, end: number, parts: Buffer[] = []): Buffer[] {
    for (let index = this.indexAt(start), at = start; at < end; index++) {
      const piece = this.pieces[index];
      if (!piece) break;
      const offset = this.starts[index] ?? 0;
      parts.push(piece.subarray(at - offset, end - offset));
      at = offset + piece.length;
    }
    return parts;
  }

  text(start: number, end: number): string {
    const first = this.pieces[0];
    return first && end <= first.length ? first.toString('utf8', start, end) : String(joined(this.slice(start, end)));
  }

  includes(text: string): boolean {
    const sought = Buffer.from(text);
    const aroundEdge = (edge: number): Buffer =>
      joined(this.slice(Math.max(0, edge - sought.length), edge + sought.length));
    return (
      this.pieces.some((piece) => piece.includes(sought)) ||
      this.starts.some((edge) => aroundEdge(edge).includes(sought))
    );
  }

  /** Whether the bytes there are this ASCII word. */
  spells(start: number, end: number, word: string): boolean {
    if (end - start !== word.length) return false;
    for (let at = start; at < end; at++) if (this.byteAt(at) !== word.charCodeAt(at - start)) return false;
    return true;
  }

  byteAt(position: number): number | undefined {
    const index = this.indexAt(position);
    return this.pieces[index]?.[position - (this.starts[index] ?? 0)];
  }

  private joinSmallRun(): void {
    const first = this.pieces.length - RUN;
    if (this.length - (this.starts[first] ?? 0) > SMALL_RUN_BYTES) return;
    this.pieces.push(Buffer.concat(this.pieces.splice(first)));
    this.starts.length = this.pieces.length;
  }

  private indexAt(position: number): number {
    let low = 0;
    for (let high = this.starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
