import type { Stage } from '../../contract/plan';
import type { RowFields } from '../turn-journal';
import type { Reply } from './questioner';

const ASKED_FOR = { first_stage: 'the class', class: 'the class', package: 'a package', skill: 'a skill' };

/** A question's own row, so that each answer is labelled by itself. */
export function questionRow(
  { question, choice, confidence, accepted, error, ms }: Stage,
  { request }: Reply,
): RowFields {
  const asked = `Asked for ${ASKED_FOR[question]}, the ${question === 'first_stage' ? 'decider' : 'model'}`;
  const verdict = accepted ? '' : ', which was not taken';
  return {
    kind: 'question',
    feature: 'class',
    guard: choice === null ? null : question,
    rule: choice,
    confidence,
    classifier_ms: ms,
    outcome: choice === null ? 'failed' : null,
    trigger:
      choice === null
        ? `${asked} gave no answer: ${error}.`
        : `${asked} answered “${choice}” at ${confidence?.toFixed(2)}${verdict}.`,
    detail: { extra_request: request },
  };
}
