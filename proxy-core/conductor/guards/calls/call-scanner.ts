import type { Call, TurnFacts } from '../../guard';
import { Mismatch, type Parsing, TextCursor } from './text-cursor';
import { MARKERS, WrittenCalls } from './written-calls';

const LEAD_IN = 200;
/** A call starts a line, follows a sentence, or is glued to a word. After a space or a quote it is part of a sentence. */
const CALL_POSITION = /(?:^|\n) {0,3}$|[.!?:…。！？：] *$|\w$/;
const QUOTED_LINE = /(?:^|\n)(?: {0,3}>| {4}|\t)[^\n]*$/;
/** Ways for the sentence before a call to say that it is only shown. "It looks like a typo" and its kin are not. */
const INTRODUCES_EXAMPLE = [
  /\b(?:for (?:example|instance)|e\.g|(?:an|this|the following) example)\b[^.!?\n]*[.:*\s]*$/i,
  /\b(?:would|could) (?:look|send|write|emit|output|call|invoke|run|use|do|type|answer|reply)\b[^.!?\n]*[.:*\s]*$/i,
  /\b(?:(?:the|this|following) (?:format|form|syntax)|(?:you|it|they) (?:can |should )?(?:writes?|wrote|sends?|sent|emits?|outputs?))\b[^.!?\n]*[:*\s]*$/i,
  /\b(?:such as|like (?:this|so|the following)|looks? like|(?:would|could) be|examples?)[.:*\s]*$/i,
  /\b(?:format|syntax|usage)s?[:*\s]*$/i,
];

/** Finds the calls that end a text, as it arrives. */
export class CallScanner {
  private readonly text = new TextCursor();
  private readonly written: WrittenCalls;
  private readonly parsing = this.read();
  private length = 0;
  /** Where the text that may be calls begins, if any may be. */
  private start: number | undefined;
  private calls: Call[] = [];
  private done = false;

  constructor(private readonly tools: TurnFacts['tools']) {
    this.written = new WrittenCalls(this.text, tools);
  }

  /** How many of the last characters may be calls. */
  add(text: string): number {
    this.length += text.length;
    if (!this.done) {
      this.text.add(text);
      this.resume();
    }
    return this.start === undefined ? 0 : this.length - this.start;
  }

  /**
   * The calls that the text ends with, or the tool whose call it breaks off in. Either takes up as many characters as
   * `add` last said.
   */
  end(): { calls: Call[]; cutOff: string | undefined } {
    const cutOff = this.done ? undefined : this.written.underWay;
    this.text.end();
    this.resume();
    return { calls: this.calls, cutOff: this.calls.length > 0 ? undefined : cutOff };
  }

  private resume(): void {
    try {
      this.parsing.next();
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      // Running only the later calls of a text would skip a step that they may rely on.
      this.done = true;
      this.start = undefined;
    }
  }

  private *read(): Parsing<void> {
    const blank = yield* this.text.upTo(/\S/);
    // Llama marks nothing, so an unmarked call counts only when it is the whole answer.
    const unmarked = ['{', '[{', ...[...this.tools.keys()].map((name) => `[${name}(`)];
    if ((yield* this.startsWithAny(unmarked)) || (yield* this.passProse(blank))) {
      this.calls = yield* this.written.all();
    }
  }

  /** Reads up to the first marker outside code, and says whether there is one. If it is only shown, so is the rest. */
  private *passProse(blank: string): Parsing<boolean> {
    let recent = blank;
    /** The backticks or tildes that opened the code we are in. */
    let fence = '';
    for (;;) {
      recent = (recent + (yield* this.text.upTo(/[<[`~]/))).slice(-LEAD_IN);
      const sign = yield* this.text.peek();
      if (sign === '') return false;
      if (sign === '`' || sign === '~') {
        const run = yield* this.text.upTo(sign === '`' ? /[^`]/ : /[^~]/);
        if (fence) fence = run.startsWith(fence) ? '' : fence;
        else if (sign === '`' || run.length >= 3) fence = run;
        recent += run;
      } else if (!fence && (yield* this.startsWithAny(MARKERS, mayPrecedeCall(recent)))) {
        if (this.start === undefined || INTRODUCES_EXAMPLE.some((sign) => sign.test(recent))) throw new Mismatch();
        return true;
      } else {
        recent += yield* this.text.next();
      }
    }
  }

  private *startsWithAny(openings: string[], mayBeCall = true): Parsing<boolean> {
    if (mayBeCall) this.start = this.text.position;
    for (const opening of openings) if (yield* this.text.sees(opening)) return true;
    this.start = undefined;
    return false;
  }
}

const mayPrecedeCall = (recent: string) => CALL_POSITION.test(recent) && !QUOTED_LINE.test(recent);
