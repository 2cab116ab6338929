import { roll, slotOf } from './phrase-hash';

const MEMORY = 32_768;
const SLOT_BITS = 14;

/** The text's end, as far back as it is an exact copy of earlier text. */
export interface Copy {
  length: number;
  /** How far back its source lies. Once the copy is as long, it copies itself: a cycle, with rounds of this length. */
  distance: number;
}

/** Follows one earlier passage while the text matches it, then tries where the latest phrase last stood. */
export class CopyTracker {
  private readonly recent = new Uint16Array(MEMORY);
  private readonly lastSeen = new Int32Array(2 ** SLOT_BITS);
  private hash = 0;
  private position = 0;
  private distance = Infinity;
  private matched = 0;

  read(text: string): Copy {
    for (let at = 0; at < text.length; at++) {
      const character = text.charCodeAt(at);
      const position = ++this.position;
      this.hash = roll(this.hash, character);
      const slot = slotOf(this.hash, SLOT_BITS);
      if (this.distance < MEMORY && this.recent[(position - this.distance) % MEMORY] === character) {
        this.matched++;
      } else {
        // A wrong guess, from two phrases sharing a slot, fails within a few characters.
        this.distance = position - (this.lastSeen[slot] ?? 0);
        this.matched = 0;
      }
      this.recent[position % MEMORY] = character;
      this.lastSeen[slot] = position;
    }
    return { length: this.matched, distance: this.distance };
  }
}
