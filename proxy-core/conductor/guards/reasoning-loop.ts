import type { Guard } from './guard';
import { LoopDetector } from './loop-detector';
import { ending, figure } from './wording';

/** Notices reasoning that has stopped saying anything new. */
export const reasoningLoop: Guard = {
  id: 'reasoning-loop',
  title: 'Reasoning loop',
  task: 'D1',
  group: 'loops',
  ships: 'shadow',
  watch() {
    let detector: LoopDetector | undefined;
    return (event) => {
      if (event.type !== 'reasoning') return;
      detector ??= new LoopDetector();
      const loop = detector.read(event.text);
      if (!loop) return;
      return {
        rule: loop.rule,
        evidence: `From character ${figure(loop.start)} on, the reasoning repeated itself for ${figure(loop.end - loop.start)} characters.`,
        excerpt: ending(event.text),
        remedy: { type: 'close_reasoning', useful: loop.start },
      };
    };
  },
};
