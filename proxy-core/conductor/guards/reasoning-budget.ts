import type { Guard } from '../guard';
import { figure } from '../text/excerpts';
import { estimateTokens } from '../text/tokens';

const MOST_TOKENS = 32_768;
const ROOM_FOR_ANSWER = 2048;

/** Ends reasoning while the output limit still leaves room for an answer. */
export default {
  id: 'reasoning-budget',
  title: 'Reasoning budget',
  task: 'D2',
  group: 'loops',
  ships: 'on',
  watch({ outputLimit }) {
    const room = (outputLimit ?? 0) - ROOM_FOR_ANSWER;
    const limited = room > 0 && room < MOST_TOKENS;
    const budget = limited ? room : MOST_TOKENS;
    let characters = 0;
    return (event) => {
      if (event.type !== 'reasoning') return;
      characters += event.text.length;
      if (estimateTokens(characters) < budget) return;
      const why = limited ? `which leaves ${figure(ROOM_FOR_ANSWER)} of the output limit` : 'the most for one turn';
      return {
        rule: limited ? 'output_limit' : 'budget',
        evidence: `The reasoning reached about ${figure(budget)} tokens, ${why}.`,
        excerpt: '',
        remedy: { type: 'close_reasoning', useful: characters },
      };
    };
  },
} satisfies Guard;
