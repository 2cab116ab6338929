/** A step of a parser that pauses, by yielding, whenever it needs text that has not arrived. */
export type Parsing<T> = Generator<void, T, void>;

/** Thrown by a parser when the text is not what it reads. */
export class Mismatch extends Error {}

/** Reads text that arrives in pieces. It never goes back, so the work for a piece does not grow with the text. */
export class TextCursor {
  /** How many characters have been read. */
  position = 0;
  private unread = '';
  private ended = false;

  add(text: string): void {
    this.unread += text;
  }

  end(): void {
    this.ended = true;
  }

  /** The next character, or nothing at the end. */
  *peek(): Parsing<string> {
    while (this.unread === '' && !this.ended) yield;
    return this.unread.charAt(0);
  }

  *sees(literal: string): Parsing<boolean> {
    while (!this.ended && this.unread.length < literal.length && literal.startsWith(this.unread)) yield;
    return this.unread.startsWith(literal);
  }

  /** Reads the literal if it comes next, after any white space. */
  *skips(literal: string): Parsing<boolean> {
    yield* this.upTo(/\S/);
    const seen = yield* this.sees(literal);
    if (seen) this.take(literal.length);
    return seen;
  }

  *expects(literal: string): Parsing<void> {
    if (!(yield* this.skips(literal))) throw new Mismatch();
  }

  /** Reads up to the first character that matches, or to the end. */
  *upTo(stop: RegExp): Parsing<string> {
    let read = '';
    for (;;) {
      const at = this.unread.search(stop);
      read += this.take(at === -1 ? this.unread.length : at);
      if (at !== -1 || this.ended) return read;
      yield;
    }
  }

  /** Reads one character, which must be there. */
  *next(): Parsing<string> {
    if ((yield* this.peek()) === '') throw new Mismatch();
    return this.take(1);
  }

  private take(length: number): string {
    const taken = this.unread.slice(0, length);
    this.unread = this.unread.slice(length);
    this.position += length;
    return taken;
  }
}
