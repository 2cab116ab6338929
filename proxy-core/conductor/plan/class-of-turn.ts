import type { Target } from '../../backends/target';
import type { Profile } from '../../contract/conductor';
import type { ClassSource, EffortLevel, RouterSettings } from '../../contract/plan';
import { roleTarget } from '../roles';
import { promotedOn } from '../switches';
import { candidatesOf, firstStageOf } from './candidates';
import type { Draft } from './draft';
import { effortFields, setsEffort } from './effort';
import type { Guidance } from './note';
import { abilitiesOf } from './packages';
import type { PlanKit } from './plan-kit';
import { questionRow } from './question-row';
import { askingWhenFree, lacksRoom, sharesSlot, wouldEvict } from './room';
import { type Routing, route } from './router';
import type { SessionPlan } from './session-plans';

/** Nobody waits for these answers, so they can take their time. */
const SHADOW_DEADLINE_MS = 8000;
const NO_FIRST_STAGE = { decides: false, run: async () => undefined };

type Unasked = Exclude<ClassSource, 'question' | 'first_stage' | 'unsure' | 'failed'>;

export interface Situation {
  /** Empty in a tool turn. */
  words: string;
  plan: SessionPlan;
  live: readonly Guidance[];
  /** What the journal may keep of the words. */
  excerpt: string | undefined;
}

export function effortOf(classId: string, profile: Profile, { classes }: RouterSettings): EffortLevel {
  return new Map(Object.entries(profile.efforts)).get(classId) ?? classes[classId]?.effort ?? 'medium';
}

export function unrouted(
  source: Unasked,
  { classId, settled }: Partial<SessionPlan>,
  profile: Profile,
  { classes }: RouterSettings,
): Routing {
  const known = (id: string | undefined) => (id && Object.hasOwn(classes, id) ? id : undefined);
  const lasting = known(settled) && classes[settled ?? '']?.lasting ? settled : undefined;
  const held = source === 'tool_turn' || source === 'after_compaction' ? known(classId) : lasting;
  return { classId: held ?? profile.default_class, settled: known(settled), source, stages: [] };
}

/** Asks about a new message, unless there is a reason not to. In shadow, call it once the backend is answering. */
export async function classOfTurn(
  kit: PlanKit,
  draft: Draft,
  { words, plan, live, excerpt }: Situation,
): Promise<Routing> {
  const { conducted } = draft;
  const { turn, switches, facts, journal } = conducted;
  const settings = kit.documents.router.current.value;
  const skip = (source: Unasked) => unrouted(source, plan, switches.preferences, settings);
  if (!words) return skip('tool_turn');
  if (plan.compacted_ms) return skip('after_compaction');

  const roles = kit.documents.roles.current.value;
  const target = roleTarget(roles.classifier, kit.config.snapshot) ?? turn.target;
  const waits = draft.acts('class');
  const guides = draft.runs('packages') && !draft.wantsJson;
  if (!guides && !effortDependsOnClass(draft, settings)) return skip('pointless');
  const evicts = (asked: Target) => wouldEvict(conducted, asked, settings, waits ? 'before_turn' : 'after_turn');
  if (evicts(target)) return skip('spared_cache');
  if (!waits && lacksRoom(turn, target)) return skip('no_room');

  const promoted = promotedOn(kit.documents.monitor.current.value, turn.target.backend.id).includes('skill');
  const skillActs = settings.skills === 'on' || (promoted && settings.skills !== 'off');
  const decider = roles.first_stage.mode === 'off' ? undefined : roleTarget(roles.decider, kit.config.snapshot);
  // On one slot, a question that is asked only to be journaled would still make a turn queue.
  const queues = sharesSlot(turn, target) || (decider !== undefined && sharesSlot(turn, decider));
  const givesWay = queues && !waits;
  if (givesWay) await conducted.ended;
  const ask = givesWay ? askingWhenFree(turn) : turn.ask;
  // A model that is asked as the first stage gets one of the message's three questions.
  const spare = !decider && !queues && !lacksRoom(turn, target);
  const withSkills = skillActs || (settings.skills === 'shadow' && spare);
  const candidates = { words, abilities: abilitiesOf(facts.tools), live, withSkills };

  return route(kit.questioner, {
    ...(guides ? candidatesOf(kit, settings, candidates) : { packages: {}, findSkills: async () => [] }),
    target,
    ask,
    left: waits ? turn.left : undefined,
    deadlineMs: waits ? settings.deadline_ms : Math.max(settings.deadline_ms, SHADOW_DEADLINE_MS),
    words,
    settings,
    settled: skip('off').settled,
    defaultClass: switches.preferences.default_class,
    skillActs,
    firstStage: decider && evicts(decider) ? NO_FIRST_STAGE : firstStageOf(kit, ask, words),
    onFault: (error) => journal.fault(error),
    onAsked(stage, reply) {
      const picks = stage.question === 'package' || (stage.question === 'skill' && skillActs);
      const acts = waits && (picks ? draft.acts('packages') : stage.question !== 'skill');
      journal.add({
        ...questionRow(stage, reply),
        mode: acts ? 'on' : 'shadow',
        acted: acts && stage.accepted,
        excerpt,
      });
    },
  });
}

function effortDependsOnClass(draft: Draft, settings: RouterSettings): boolean {
  const { turn, request, switches } = draft.conducted;
  if (!draft.runs('effort') || setsEffort(draft.clientSettings)) return false;
  const sent = Object.keys(settings.classes).map((id) =>
    effortFields(turn.target, effortOf(id, switches.preferences, settings), request),
  );
  return new Set(sent.map((fields) => JSON.stringify(fields))).size > 1;
}
