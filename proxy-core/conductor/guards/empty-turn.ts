import { endedWithoutCall, type Guard } from '../guard';
import { ending } from '../text/excerpts';

export default {
  id: 'empty-turn',
  title: 'Empty turn',
  task: 'E1',
  group: 'e1',
  ships: 'on',
  check(answer, facts) {
    if (!endedWithoutCall(answer, facts) || answer.text.trim() !== '') return;
    const reasoned = answer.reasoning.trim() !== '';
    return {
      rule: reasoned ? 'reasoning_only' : 'blank',
      evidence: `The model ${reasoned ? 'reasoned, then ended' : 'ended'} its turn without text or a tool call.`,
      excerpt: ending(answer.reasoning.trim()),
      remedy: {
        type: 'continue',
        nudge: 'Your last turn was empty. Go on with the task: call a tool, or give your answer if the work is done.',
      },
    };
  },
} satisfies Guard;
