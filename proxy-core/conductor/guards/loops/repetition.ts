import { BEGINNING, Blocks, type Mark } from './blocks';
import { CopyTracker } from './copy-tracker';
import { Counters } from './counters';
import { type Stale, Staleness } from './staleness';

/** A copy that is under way, placed in the reasoning. */
export interface Run {
  since: Mark;
  distance: number;
  /** From 1 on, the run is a cycle. */
  rounds: number;
}

/** How the reasoning repeats itself at one point. It holds no threshold, so one reading serves to try many. */
export interface Repetition {
  now: Mark;
  exact: Run;
  counting: Run;
  stale: Stale;
}

/** Measures one stream of reasoning, in fixed memory and with fixed work for each character. */
export class RepetitionMeter {
  private readonly blocks = new Blocks();
  private readonly counters = new Counters();
  private readonly exact = followRuns();
  private readonly counting = followRuns();
  private readonly staleness = new Staleness();

  /** One reading for each block that the text completes. */
  read(text: string): Repetition[] {
    const readings: Repetition[] = [];
    this.blocks.add(text);
    for (let block = this.blocks.next(); block; block = this.blocks.next()) {
      readings.push({
        now: block.end,
        exact: this.exact(block.text, block.start),
        counting: this.counting(this.counters.rewrite(block.text), block.start),
        stale: this.staleness.read(block),
      });
    }
    return readings;
  }
}

function followRuns(): (text: string, start: Mark) => Run {
  const tracker = new CopyTracker();
  let since = BEGINNING;
  return (text, start) => {
    const { length, distance } = tracker.read(text);
    if (length < text.length) since = start;
    return { since, distance, rounds: length / distance };
  };
}
