import type { Guard } from '../guard';
import { ending, figure } from '../text/excerpts';
import { RepetitionMeter } from './loops/repetition';
import { findLoop, type Loop } from './loops/rules';

const WHAT_HAPPENED: Record<Loop['rule'], string> = {
  cycle: 'went round the same passage, word for word,',
  second_thoughts: 'copied its own earlier second thoughts, word for word,',
  counter: 'repeated the same steps, with only a counter changing,',
  stale: 'said almost nothing that it had not said before',
};
const KEPT_FOR_EXCERPT = 4096;

/** Notices reasoning that no longer gets anywhere. docs/conductor.md has its figures. */
export default {
  id: 'reasoning-loop',
  title: 'Reasoning loop',
  task: 'D1',
  group: 'loops',
  ships: 'shadow',
  watch() {
    let meter: RepetitionMeter | undefined;
    let latest = '';
    return (event) => {
      if (event.type !== 'reasoning') return;
      meter ??= new RepetitionMeter();
      latest = (latest.length > KEPT_FOR_EXCERPT ? ending(latest) : latest) + event.text;
      for (const reading of meter.read(event.text)) {
        const loop = findLoop(reading);
        if (!loop) continue;
        const { rule, since, now } = loop;
        const length = figure(now.characters - since.characters);
        return {
          rule,
          evidence: `From character ${figure(since.characters + 1)} on, the reasoning ${WHAT_HAPPENED[rule]} for ${length} characters.`,
          excerpt: ending(latest),
          remedy: { type: 'close_reasoning', useful: since.cut },
        };
      }
    };
  },
} satisfies Guard;
