import type { Target } from '../../backends/target';
import { asObject, asString } from '../../protocols/json';
import type { ConductedTurn } from '../conducted-turn';
import { choiceIn, extraRequestOf, modelId } from '../extra-request';
import { thinkingOff } from '../thinking';
import type { Narrate } from './status-lines';
import { NARRATED } from './status-words';

const LIMITS = { ms: 150, tokens: 24, words: 14, characters: 199 };
const INSTRUCTIONS = `Reword this status line as one plain, friendly sentence of at most ${LIMITS.words} words. Add no facts.`;

/** Has a model reword status lines. Whatever is late, long or empty leaves the template standing. */
export function narratorFor({ turn, journal }: ConductedTurn, target: Target): Narrate {
  return async (line) => {
    const request = {
      model: modelId(target),
      messages: [
        { role: 'system', content: INSTRUCTIONS },
        { role: 'user', content: line },
      ],
      [target.kind.dialect.maxTokensField]: LIMITS.tokens,
      ...thinkingOff(target, false),
    };
    const { row, text } = await turn.ask('harness:narrator', request, AbortSignal.timeout(LIMITS.ms));
    const { content } = asObject(choiceIn(text).message);
    const words = asString(content).match(/[^\s*]+/g) ?? [];
    const said = words.join(' ');
    const acted =
      row.finish_reason === 'stop' && said !== '' && words.length <= LIMITS.words && said.length <= LIMITS.characters;
    const trigger = acted
      ? 'The narrator reworded a status line.'
      : 'The narrator was too slow or too wordy, so the template stood.';
    const detail = { extra_request: extraRequestOf(row.attempts[0]) };
    journal.add({ kind: 'question', feature: 'states', rule: 'narration', acted, trigger, detail });
    return acted ? said + NARRATED : line;
  };
}
