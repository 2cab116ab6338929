import { endedWithoutCall, type Guard } from '../guard';
import { ending } from '../text/excerpts';

const SENTENCE_BREAK = /(?<=[.!?])\s+|\n+/;
const INTENT =
  /^(?:(?:ok(?:ay)?|so|now|next|first|then|great|good|alright),? )*(?:let me|let['’]s|i['’]ll|i will|i need to|i(?:['’]m| am) going to)\b/i;
const ACTION =
  /\b(?:add|apply|build|call|check|create|delete|edit|examine|execute|explore|fetch|find|fix|implement|inspect|install|list|look|modify|open|read|remove|run|search|start|test|try|update|use|verify|write)\b/i;
/** The model is leaving the next move to the user, or ruling something out. */
const NOT_NOW = /\?|\b(?:if|once|when|whenever|unless|wait|know|not|never|later|future|next time|from now on)\b/i;

/** The model says what it is about to do, and stops. It reads English only. */
export default {
  id: 'announced-action',
  title: 'Action announced, not taken',
  task: 'E1',
  group: 'e1',
  ships: 'shadow',
  check(answer, facts) {
    if (!endedWithoutCall(answer, facts)) return;
    const excerpt = ending(answer.text.trim());
    const sentence = excerpt.split(SENTENCE_BREAK).at(-1) ?? '';
    if (!INTENT.test(sentence) || !ACTION.test(sentence) || NOT_NOW.test(sentence)) return;
    return {
      rule: 'announced',
      evidence: 'The last sentence announces an action, but no tool call follows.',
      excerpt,
      remedy: { type: 'continue', nudge: 'You announced a step and then stopped. Take it now, by calling the tool.' },
    };
  },
} satisfies Guard;
