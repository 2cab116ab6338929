import { Blocks, type Mark } from './blocks';
import { type Copy, CopyTracker } from './copy-tracker';
import { Counters } from './counters';
import { type Stale, Staleness } from './staleness';

/** How the reasoning repeats itself at one point. It holds no threshold, so one reading serves to try many. */
export interface Repetition {
  now: Mark;
  exact: Copy;
  counting: Copy;
  stale: Stale;
}

/** Measures one stream of reasoning, in fixed memory and with fixed work for each character. */
export class RepetitionMeter {
  private readonly blocks = new Blocks();
  private readonly exact = new CopyTracker();
  private readonly counters = new Counters();
  private readonly counting = new CopyTracker();
  private readonly staleness = new Staleness();

  /** One reading for each block that the text completes. */
  read(text: string): Repetition[] {
    const readings: Repetition[] = [];
    this.blocks.add(text);
    for (let block = this.blocks.next(); block; block = this.blocks.next()) {
      readings.push({
        now: block.end,
        exact: this.exact.read(block.text, block.start),
        counting: this.counting.read(this.counters.rewrite(block.text), block.start),
        stale: this.staleness.read(block),
      });
    }
    return readings;
  }
}
