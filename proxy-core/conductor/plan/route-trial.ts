import type { Target } from '../../backends/target';
import { ABILITIES, type RouteTest } from '../../contract/plan';
import { runtimeNote } from '../chat-request';
import { modelId } from '../extra-request';
import type { Ask } from '../port';
import { roleTarget } from '../roles';
import { chooseProfile } from '../switches';
import { candidatesOf, firstStageOf } from './candidates';
import { effortOf } from './class-of-turn';
import { effortFields } from './effort';
import { composeGuidance } from './note';
import type { PlanKit } from './plan-kit';
import { route } from './router';
import { NO_ADDRESS } from './steering';

/** What a first message would get with every group on. The questions are really asked. */
export async function testRoute(
  kit: PlanKit,
  ask: Ask,
  target: Target,
  words: string,
  offersTools: boolean,
): Promise<RouteTest> {
  const { router, roles, profiles } = kit.documents;
  const settings = router.current.value;
  const [name, profile] = chooseProfile({ headers: {}, target, client: 'other', offersTools }, profiles.current.value);
  const classifier = roleTarget(roles.current.value.classifier, kit.config.snapshot) ?? target;
  const abilities = new Set(offersTools ? ABILITIES : []);
  const skillActs = settings.skills === 'on';

  const routing = await route(kit.questioner, {
    ...candidatesOf(kit, settings, { words, abilities, live: [], withSkills: skillActs }),
    target: classifier,
    ask,
    deadlineMs: settings.deadline_ms,
    words,
    settings,
    settled: undefined,
    defaultClass: profile.default_class,
    skillActs,
    firstStage: firstStageOf(kit, ask, words),
    onAsked() {},
    onFault: console.error,
  });
  const effort = effortOf(routing.classId, profile, settings);
  const wishes = { settings, abilities, live: [], advice: effort, address: () => NO_ADDRESS };
  const { text, packages } = await composeGuidance(kit.packages, routing, wishes);
  return {
    profile: name,
    classifier: modelId(classifier),
    class_id: routing.classId,
    source: routing.source,
    stages: routing.stages,
    effort,
    fields: effortFields(target, effort, offersTools ? { tools: [] } : {}),
    packages,
    note: text && runtimeNote(text),
  };
}
