export interface Loop {
  rule: string;
  start: number;
  end: number;
}

const PHRASE = 32;
const SLOTS = 1 << 16;

/** Fires on a long stretch made of phrases that were already written twice. */
export class LoopDetector {
  private readonly seen = new Uint8Array(SLOTS);
  private hash = 0;
  private position = 0;
  private score = 0;
  private start = 0;

  read(text: string): Loop | undefined {
    for (let at = 0; at < text.length; at++) {
      this.position++;
      this.hash = ((this.hash << (32 / PHRASE)) + Math.imul(text.charCodeAt(at), 0x9e3779b1)) | 0;
      const slot = Math.imul(this.hash, 0x85ebca6b) >>> 16;
      const times = this.seen[slot] ?? 0;
      this.seen[slot] = Math.min(255, times + 1);
      this.score = Math.max(0, this.score + (times >= 2 ? 1 : -20));
      if (this.score === 0) this.start = this.position;
      if (this.score >= 2500) return { rule: 'repeat', start: this.start, end: this.position };
    }
  }
}
