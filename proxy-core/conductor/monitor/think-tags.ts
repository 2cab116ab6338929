export type Piece =
  | { type: 'text' | 'reasoning'; text: string }
  /** All the text so far turned out to be reasoning. */
  | { type: 'was_reasoning' };

const OPEN = '<think>';
const CLOSE = '</think>';
const EITHER = /<\/?think>/;
/** A bare closing tag follows a line or a sentence. Anywhere else it is being talked about. */
const BEFORE_BARE_CLOSE = /^[\n.!?。！？]?$/;

/**
 * Splits reasoning out of an answer's content. Only a tag at the very start opens reasoning, and only the first
 * closing tag ends it: any other is part of the answer.
 */
export class ThinkTags {
  /** `assumed`: the chat template is known to open the tag. `untagged`: it still may turn out to have done so. */
  state: 'start' | 'thinking' | 'assumed' | 'untagged' | 'answering' = 'start';
  /** Whether a closing tag came without an opening one. */
  templateOpened = false;
  /** The end of the content, which may be the beginning of a tag. */
  pending = '';
  private previous = '';

  constructor(private readonly assumeOpen: boolean) {}

  split(content: string): Piece[] {
    const text = this.pending + content;
    this.pending = '';
    if (this.state === 'answering') return piece('text', text);
    return this.state === 'start' ? this.splitStart(text) : this.splitAtClose(text);
  }

  /** The backend sends reasoning in a field of its own, so its template leaves no tag open in the content. */
  sawReasoningField(): void {
    if (this.state === 'start') this.state = 'answering';
  }

  flush(): Piece[] {
    const text = this.pending;
    this.pending = '';
    return piece(this.kind, text);
  }

  private get kind(): 'text' | 'reasoning' {
    return this.state === 'thinking' || this.state === 'assumed' ? 'reasoning' : 'text';
  }

  private splitStart(text: string): Piece[] {
    const words = text.trimStart();
    const blank = piece('text', text.slice(0, text.length - words.length));
    if (words.startsWith(OPEN)) {
      this.state = 'thinking';
      return [...blank, ...this.splitAtClose(words.slice(OPEN.length))];
    }
    if (OPEN.startsWith(words)) {
      this.pending = words;
      return blank;
    }
    this.state = this.assumeOpen ? 'assumed' : 'untagged';
    return [...blank, ...this.splitAtClose(words)];
  }

  private splitAtClose(text: string): Piece[] {
    const { kind } = this;
    const at = kind === 'text' ? text.search(EITHER) : text.indexOf(CLOSE);
    if (at === -1) {
      const ending = text.slice(Math.max(0, text.lastIndexOf('<')));
      if (CLOSE.startsWith(ending) || OPEN.startsWith(ending)) this.pending = ending;
      const settled = text.slice(0, text.length - this.pending.length);
      this.previous = settled.at(-1) ?? this.previous;
      return piece(kind, settled);
    }
    const closes = text.startsWith(CLOSE, at) && BEFORE_BARE_CLOSE.test(text[at - 1] ?? this.previous);
    const mentioned = kind === 'text' && !closes;
    this.templateOpened = this.state !== 'thinking' && !mentioned;
    this.state = 'answering';
    if (mentioned) return piece('text', text);
    const correction: Piece[] = kind === 'text' ? [{ type: 'was_reasoning' }] : [];
    return [...piece(kind, text.slice(0, at)), ...correction, ...piece('text', text.slice(at + CLOSE.length))];
  }
}

function piece(type: 'text' | 'reasoning', text: string): Piece[] {
  return text ? [{ type, text }] : [];
}
