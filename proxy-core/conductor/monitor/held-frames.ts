import type { Frame } from '../../protocols/events';
import { carriesCalls, isEnding, split, textOf } from '../chunks';

/**
 * The frames of one answer that a check can still act on. They are held whole and in order, so that an answer which
 * passes reaches the client byte for byte; a frame is split only when words would otherwise wait behind it.
 */
export class HeldFrames {
  private frames: Frame[] = [];
  private characters = 0;
  /** How many of those were free to go at the last look, and all blank. */
  private blank = 0;

  /** An answer that is not streamed is all ending. */
  constructor(
    private holdsCalls: boolean,
    private ending: boolean,
  ) {}

  /** Returns what may go now. `keep` is how many of the content's last characters must stay. */
  add(frame: Frame, keep: number): Frame[] {
    this.ending ||= isEnding(frame);
    const { length } = textOf(frame);
    const blocked = length > 0 && (keep > 0 || this.frames.length > 0);
    if (!blocked && !this.waits(frame)) return [frame];
    this.frames.push(frame);
    this.characters += length;
    if (this.ending) return [];

    const free = this.takeWhole(keep);
    if (this.characters - keep <= this.blank) return free;
    const text = this.frames.map((held) => textOf(held)).join('');
    if (text.slice(0, text.length - keep).trim()) return [...free, ...this.takeShown(keep)];
    this.blank = this.characters - keep;
    return free;
  }

  /** Gives up the text and reasoning, less the last `keep` characters. Calls and the ending stay. */
  takeShown(keep: number): Frame[] {
    let free = Math.max(0, this.characters - keep);
    this.characters -= free;
    this.blank = 0;
    const parts = this.frames.map((frame) => {
      const { length } = textOf(frame);
      const shown = Math.min(length, free);
      free -= shown;
      return split(frame, length - shown);
    });
    this.frames = parts.flatMap(([, kept]) => kept ?? []);
    return parts.flatMap(([shown]) => shown ?? []);
  }

  /** From now on only the ending waits. */
  letGo(): Frame[] {
    this.holdsCalls = false;
    return this.ending ? [] : this.takeAll();
  }

  takeAll(): Frame[] {
    this.characters = 0;
    return this.frames.splice(0);
  }

  private takeWhole(keep: number): Frame[] {
    let count = 0;
    for (const frame of this.frames) {
      const { length } = textOf(frame);
      if (length > this.characters - keep || (this.holdsCalls && carriesCalls(frame))) break;
      this.characters -= length;
      this.blank = 0;
      count += 1;
    }
    return this.frames.splice(0, count);
  }

  private waits(frame: Frame): boolean {
    return this.ending || (this.holdsCalls && carriesCalls(frame));
  }
}
