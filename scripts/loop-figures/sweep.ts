import { type Repetition, RepetitionMeter } from '../../proxy-core/conductor/guards/loops/repetition';
import { findLoop, type Loop, type Thresholds } from '../../proxy-core/conductor/guards/loops/rules';
import type { Trace } from './traces';
import { wordBaseline } from './word-baseline';

/** From the most eager to the most patient: raising a threshold never brings a verdict forward. */
const GRID: Thresholds[] = [800, 1000, 1200, 1500].flatMap((shortest) =>
  [0.04, 0.06, 0.08, 0.12].flatMap((share) =>
    [3000, 4000, 6000].flatMap((enough) =>
      [2, 3, 5].flatMap((doubts) =>
        [7000, 10_000, 13_000, 16_000].map((stale) => ({ shortest, share, enough, doubts, stale })),
      ),
    ),
  ),
);

/** The targets allow five misses in a hundred and one alarm, so the rate of alarms weighs five times as much. */
const ALARM_WEIGHT = 5;

export interface Measured extends Trace {
  /** The words that the baseline has read when it fires. */
  baseline: number | undefined;
  /** The readings at which some thresholds of the grid could fire first, with the words read by then. */
  readings: { repetition: Repetition; words: number }[];
}

/** How many words some detector has read when it fires on a trace. */
export type Detector = (trace: Measured) => number | undefined;

export function measure(trace: Trace): Measured {
  const readings: Measured['readings'] = [];
  const wordStarts = Array.from(trace.text.matchAll(/\S+/g), ({ index }) => index);
  let words = 0;
  for (const repetition of new RepetitionMeter().read(trace.text)) {
    if (!findLoop(repetition, GRID[0])) continue;
    while ((wordStarts[words] ?? Infinity) < repetition.now.characters) words++;
    readings.push({ repetition, words });
    if (findLoop(repetition, GRID.at(-1))) break;
  }
  return { ...trace, readings, baseline: wordBaseline(trace.text) };
}

export function firstLoop({ readings }: Measured, thresholds: Thresholds): (Loop & { words: number }) | undefined {
  for (const { repetition, words } of readings) {
    const loop = findLoop(repetition, thresholds);
    if (loop) return { ...loop, words };
  }
}

export function detectorWith(thresholds: Thresholds): Detector {
  return (trace) => firstLoop(trace, thresholds)?.words;
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

export function score(traces: Measured[], detector: Detector) {
  const results = traces.map((trace) => ({ label: trace.label, own: detector(trace), theirs: trace.baseline }));
  const rate = (label: Trace['label']) => {
    const labelled = results.filter((result) => result.label === label);
    const fired = labelled.filter(({ own }) => own).length;
    return { fired, of: labelled.length, share: fired / labelled.length };
  };
  const both = results.flatMap(({ label, own, theirs }) => (label === 'loop' && own && theirs ? { own, theirs } : []));
  return {
    caught: rate('loop'),
    alarms: rate('finished'),
    both: both.length,
    words: median(both.map(({ own }) => own)),
    baselineWords: median(both.map(({ theirs }) => theirs)),
    lag: median(both.map(({ own, theirs }) => own - theirs)),
  };
}

/**
 * The best thresholds for these traces among those that raise at most `mostAlarms`. Those that fire no later than
 * the baseline, by both medians, come first, and of equals the most patient wins.
 */
export function choose(traces: Measured[], mostAlarms: number): Thresholds | undefined {
  let best: { thresholds: Thresholds; worth: number } | undefined;
  for (const thresholds of GRID) {
    const { caught, alarms, words, baselineWords, lag } = score(traces, detectorWith(thresholds));
    const worth = caught.share - ALARM_WEIGHT * alarms.share + (words <= baselineWords && lag <= 0 ? 1 : 0);
    if (alarms.fired <= mostAlarms && worth >= (best?.worth ?? -Infinity)) best = { thresholds, worth };
  }
  return best?.thresholds;
}
