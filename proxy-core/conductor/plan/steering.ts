import type { EffortLevel } from '../../contract/plan';
import { effortOf } from './class-of-turn';
import type { Draft } from './draft';
import { effortFields, setsEffort } from './effort';
import { composeGuidance, type Guidance } from './note';
import { abilitiesOf } from './packages';
import type { PlanKit } from './plan-kit';
import type { Routing } from './router';

/** Stands for the session's address where none is given out. */
export const NO_ADDRESS = '(the session’s address)';

/** What a class comes to, whether or not its groups act. */
export interface Steering {
  /** Undefined when the group is off, or the client has set its own. */
  effort: EffortLevel | undefined;
  guidance: Guidance;
  /** The session's address, if the guidance names it. */
  address?: string;
}

/** `live` is what earlier notes hold; without it, this turn takes no note. */
export async function steer(
  kit: PlanKit,
  draft: Draft,
  routing: Routing,
  live: readonly Guidance[] | undefined,
): Promise<Steering> {
  const steering: Steering = { effort: setEffort(kit, draft, routing.classId), guidance: { text: '', packages: [] } };
  if (!live || !draft.runs('packages') || draft.wantsJson) return steering;

  steering.guidance = await composeGuidance(kit.packages, routing, {
    settings: kit.documents.router.current.value,
    abilities: abilitiesOf(draft.conducted.facts.tools),
    live,
    advice: draft.acts('effort') === draft.acts('packages') ? steering.effort : undefined,
    address() {
      if (draft.acts('packages')) steering.address ??= kit.addresses.of(draft.conducted);
      return steering.address ?? NO_ADDRESS;
    },
  });
  const { text, packages } = steering.guidance;
  if (text) draft.decide('packages', `added a note with ${packages.join(', ') || 'advice on effort'}`);
  return steering;
}

export function setEffort(kit: PlanKit, draft: Draft, classId: string): EffortLevel | undefined {
  const { turn, request, switches } = draft.conducted;
  if (!draft.runs('effort') || setsEffort(draft.clientSettings) || setsEffort(request)) return undefined;
  const effort = effortOf(classId, switches.preferences, kit.documents.router.current.value);
  const fields = effortFields(turn.target, effort, request);
  const what = effort === 'off' ? 'turned thinking off' : `set the effort to ${effort}`;
  if (Object.keys(fields).length > 0 && draft.decide('effort', what)) Object.assign(draft.fields, fields);
  return effort;
}
