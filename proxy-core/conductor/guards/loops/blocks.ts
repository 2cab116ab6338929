/** How much reasoning came before some point, counted in several ways. */
export interface Mark {
  characters: number;
  letters: number;
  /** Signs of the model talking to itself: "wait", "maybe", "let me" and the like. */
  doubts: number;
  /** The nearest earlier point at which the text can be cut cleanly. */
  cut: number;
}

export interface Block {
  text: string;
  /** The text without its numbers, signs and spaces. */
  letters: string;
  start: Mark;
  end: Mark;
}

export const BEGINNING: Mark = { characters: 0, letters: 0, doubts: 0, cut: 0 };

/** About 32 characters, ending outside a word where one ends soon, and never inside a surrogate pair. */
const BLOCK = /.{31,63}?[^\w\ud800-\udbff]|.{64}[\udc00-\udfff]?(?=.)/sy;
const DOUBT = /\b(?:wait|alternatively|hmm|actually|maybe|perhaps|let me)[, ]/gi;
const THROUGH_LAST_SENTENCE = /^.*(?:[\n。！？]|[.!?] )/s;
const LONGEST_SENTENCE = 400;

/** Cuts reasoning into blocks that depend on the text alone, so that no verdict depends on how frames cut it. */
export class Blocks {
  private rest = '';
  private mark = BEGINNING;

  add(text: string): void {
    this.rest += text;
  }

  next(): Block | undefined {
    BLOCK.lastIndex = 0;
    const text = BLOCK.exec(this.rest)?.[0];
    if (!text) return;
    this.rest = this.rest.slice(text.length);
    const start = this.mark;
    const letters = text.replace(/\P{L}+/gu, '');
    const characters = start.characters + text.length;
    const sentence = THROUGH_LAST_SENTENCE.exec(text)?.[0];
    const cut = sentence ? start.characters + sentence.length : start.cut;
    this.mark = {
      characters,
      letters: start.letters + letters.length,
      doubts: start.doubts + (text.match(DOUBT)?.length ?? 0),
      cut: characters - cut > LONGEST_SENTENCE ? characters : cut,
    };
    return { text, letters, start, end: this.mark };
  }
}
