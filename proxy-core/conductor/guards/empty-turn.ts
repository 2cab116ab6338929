import type { Answer, Guard, TurnFacts } from './guard';
import { ending } from './wording';

/** Whether the model, offered tools, ended of its own accord without calling one. */
export function endedWithoutCall({ calls, finish, otherOutput }: Answer, { tools }: TurnFacts): boolean {
  return tools.size > 0 && calls.length === 0 && !otherOutput && finish !== 'length' && finish !== 'content_filter';
}

export const emptyTurn: Guard = {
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
};
