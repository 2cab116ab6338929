import { BEGINNING, type Block, type Mark } from './blocks';
import { roll, slotOf } from './phrase-hash';

const SLOT_BITS = 15;
/** So the score rises only while more than six sevenths of the wording is old. */
const WORTH_OF_NEW = 6;

export interface Stale {
  /** Where the score was last zero. */
  since: Mark;
  score: number;
}

/** A running sum that gains one for each letter that ends a phrase used before, in whatever order phrases come. */
export class Staleness {
  private readonly phrases = new Int32Array(2 ** SLOT_BITS);
  private hash = 0;
  private score = 0;
  private since = BEGINNING;

  read({ letters, end }: Block): Stale {
    for (let at = 0; at < letters.length; at++) {
      this.hash = roll(this.hash, letters.charCodeAt(at));
      const slot = slotOf(this.hash, SLOT_BITS);
      this.score = Math.max(0, this.score + (this.phrases[slot] === this.hash ? 1 : -WORTH_OF_NEW));
      this.phrases[slot] = this.hash;
    }
    if (this.score === 0) this.since = end;
    return { since: this.since, score: this.score };
  }
}
