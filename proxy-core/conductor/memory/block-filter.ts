import type { AnswerEvent, Frame } from '../../protocols/events';
import { asObject } from '../../protocols/json';
import { carriesCalls, choiceOf, isEnding, withChoice } from '../chunks';
import type { BlockScanner } from './block-scanner';

/** Runs one answer's frames past a scanner. A frame whose text is unchanged keeps its bytes. */
export class BlockFilter {
  /** Lends its names to a frame of held text. */
  private lastText: Frame | undefined;

  constructor(private readonly scanner: BlockScanner) {}

  pass(frame: Frame): Frame[] {
    const { delta, message } = choiceOf(frame);
    const { content } = asObject(delta ?? message);
    const last = !delta || isEnding(frame) || carriesCalls(frame);
    if (typeof content !== 'string' || content === '') {
      const overtakes = frame.done || frame.events.some(({ type }) => type !== 'usage');
      return overtakes ? [...this.flush(), frame] : [frame];
    }
    this.lastText = frame;
    const text = this.scanner.push(content, last);
    if (text === content) return [frame];

    const events = frame.events.filter(({ type }) => type !== 'text');
    events.splice(events[0]?.type === 'reasoning' ? 1 : 0, 0, ...textEvents(text));
    const said = { ...asObject(delta ?? message), content: text };
    const edited = withChoice(frame, { [delta ? 'delta' : 'message']: said, logprobs: undefined }, events);
    return [delta ? edited : { ...edited, bytes: Buffer.from(JSON.stringify(edited.payload)) }];
  }

  /** Gives up what is held, as the text that it turned out to be. */
  flush(): Frame[] {
    const text = this.scanner.push('', true);
    if (!text || !this.lastText) return [];
    const choice = { delta: { content: text }, logprobs: undefined };
    return [withChoice(this.lastText, choice, textEvents(text), { usage: undefined })];
  }
}

const textEvents = (text: string): AnswerEvent[] => (text ? [{ type: 'text', text }] : []);
