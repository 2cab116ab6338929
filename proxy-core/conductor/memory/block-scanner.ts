export const BLOCK_OPEN = '<tandem_memory';
export const BLOCK_CLOSE = '</tandem_memory>';
const LONGEST_BLOCK = 2000;
/** Past this many openings the model is looping, and nothing more is held back. */
const MOST_OPENINGS = 32;

/**
 * Takes the model's memory blocks out of one answer's text, with the same result however the text is cut up. It holds
 * back only what may still become a block, and anything that does not passes as it was written.
 */
export class BlockScanner {
  /** The text that was let through so far. */
  shown = '';
  private held = '';
  private inBlock = false;
  private openings = 0;

  /** `take` gets a whole block, and says whether it was accepted. */
  constructor(private readonly take: (block: string) => boolean) {}

  /** Returns what may go on now. Nothing is held back after the `last` piece. */
  push(text: string, last = false): string {
    this.held += text;
    let free = '';
    const release = (length: number): void => {
      const part = this.held.slice(0, length);
      free += part;
      this.shown += part;
      this.held = this.held.slice(length);
    };

    while (this.held) {
      if (!this.inBlock) {
        const looking = this.openings < MOST_OPENINGS;
        const start = looking ? this.held.indexOf(BLOCK_OPEN) : -1;
        if (start === -1) {
          release(looking && !last ? startOfPartialTag(this.held) : this.held.length);
          break;
        }
        release(start);
        this.openings += 1;
        this.inBlock = !isQuoted(this.shown);
      }
      if (this.inBlock) {
        const close = this.held.slice(0, LONGEST_BLOCK).indexOf(BLOCK_CLOSE);
        if (close === -1 && !last && this.held.length < LONGEST_BLOCK) break;
        this.inBlock = false;
        const block = this.held.slice(0, close + BLOCK_CLOSE.length);
        if (close !== -1 && !block.includes(BLOCK_OPEN, 1) && this.take(block)) {
          this.held = this.held.slice(block.length);
          continue;
        }
      }
      release(BLOCK_OPEN.length);
    }
    return free;
  }
}

function startOfPartialTag(text: string): number {
  const at = text.lastIndexOf('<');
  return at !== -1 && BLOCK_OPEN.startsWith(text.slice(at)) ? at : text.length;
}

/** A block in code is an example, and one in reasoning a draft. */
function isQuoted(before: string): boolean {
  const thoughtEnd = before.indexOf('</think>');
  if (thoughtEnd === -1 && before.trimStart().startsWith('<think>')) return true;
  const answer = before.slice(Math.max(0, thoughtEnd));
  const isOdd = (marks: RegExpMatchArray | null): boolean => (marks?.length ?? 0) % 2 === 1;
  return isOdd(answer.match(/^[ \t]*```/gm)) || isOdd(answer.slice(answer.lastIndexOf('\n') + 1).match(/`/g));
}
