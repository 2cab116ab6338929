import type { Ability, RouterSettings } from '../../contract/plan';
import type { Ask } from '../port';
import type { Guidance } from './note';
import type { PlanKit } from './plan-kit';
import type { Inquiry } from './router';

const SKILL_HITS = 4;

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
): Pick<Inquiry, 'packages' | 'findSkills'> {
  const isNew = (id: string): boolean => !live.some(({ packages }) => packages.includes(id));
  const optional = Object.values(settings.classes).flatMap((one) => one.optional);
  const packages = optional.flatMap((id) => {
    const [used, one] = kit.packages.usable(id, abilities) ?? [];
    return used && one && isNew(used) ? [[id, one.description]] : [];
  });
  const findSkills = async () => {
    const hits = withSkills ? await kit.library.search(words, SKILL_HITS) : [];
    return hits.map(({ item }) => item).filter(({ name }) => isNew(`skill:${name}`));
  };
  return { packages: Object.fromEntries(packages), findSkills };
}

export function firstStageOf(kit: PlanKit, ask: Ask, words: string): Inquiry['firstStage'] {
  return {
    decides: kit.documents.roles.current.value.first_stage.mode === 'on',
    run: (classes) => kit.decider.firstStage(ask, words, classes),
  };
}
