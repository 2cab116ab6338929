import type { Target } from '../../backends/target';
import type { Ability, ClassSource, RouterSettings, Stage } from '../../contract/plan';
import type { Ask } from '../port';
import { messageText } from '../turn-facts';
import type { RowFields } from '../turn-journal';
import type { Draft } from './draft';
import type { Guidance } from './note';
import type { PlanKit } from './plan-kit';
import type { Reply } from './questioner';
import type { Inquiry } from './router';

const SKILL_HITS = 4;
/** The three questions and the turn. */
const AT_ONCE = 4;

export interface Candidates {
  words: string;
  abilities: ReadonlySet<Ability>;
  live: readonly Guidance[];
  withSkills: boolean;
}

/** The optional packages and the skills that could still enter a note. */
export function candidatesOf(
  kit: PlanKit,
  settings: RouterSettings,
  { words, abilities, live, withSkills }: Candidates,
) {
  const isNew = (id: string): boolean => !live.some(({ packages }) => packages.includes(id));
  const optional = Object.values(settings.classes).flatMap((one) => one.optional);
  const packages = optional.flatMap((id) => {
    const [used, one] = kit.packages.usable(id, abilities) ?? [];
    return used && one && isNew(used) ? [[id, one.description]] : [];
  });
  const hits = withSkills ? kit.library.search(words, { most: SKILL_HITS }) : [];
  return { packages: Object.fromEntries(packages), skills: hits.filter(({ name }) => isNew(`skill:${name}`)) };
}

export function firstStageOf(kit: PlanKit, ask: Ask, words: string): Inquiry['firstStage'] {
  return {
    decides: kit.documents.roles.current.value.first_stage.mode === 'on',
    run: (classes) => kit.decider.firstStage(ask, words, classes),
  };
}

/** Whether a request of ours to `asked` could push this conversation out of a one-slot engine's cache. */
export function wouldEvict({ conducted, messages }: Draft, asked: Target, settings: RouterSettings): boolean {
  const { backend, kind } = conducted.turn.target;
  // Before the first answer there is nothing in the cache to lose.
  if (!settings.spare_cache || asked.backend.id !== backend.id || !messages.some(({ role }) => role === 'assistant'))
    return false;
  const tools = JSON.stringify(conducted.request.tools ?? '').length;
  return messages.reduce((size, message) => size + messageText(message).length, tools) > kind.questions.evictable;
}

/** Whether questions that the turn does not wait for could take its place under the backend's cap. */
export function lacksRoom({ conducted: { turn } }: Draft, asked: Target): boolean {
  const { id, max_inflight } = turn.target.backend;
  return asked.backend.id === id && max_inflight !== null && turn.busy() + AT_ONCE > max_inflight;
}

export type Unasked = Exclude<ClassSource, 'question' | 'first_stage' | 'unsure' | 'failed'>;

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
