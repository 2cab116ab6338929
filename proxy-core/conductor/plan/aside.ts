import type { Shape } from '../../contract/plan';
import type { Draft } from './draft';
import type { PlanKit } from './plan-kit';
import { Replay } from './replay';
import { compactionSection, planSide } from './side-request';
import { setEffort } from './steering';

const COMPACTION_CLASS = 'summarize';

/**
 * Plans a side request or a compaction, which gets no question and no new guidance. `key` names the session that a
 * compaction is for. Returns what to do once the backend answers.
 */
export function planAside(kit: PlanKit, draft: Draft, shape: Shape, key: string): () => void {
  const { conducted } = draft;
  const { session, switches, journal } = conducted;
  // Some of them resend the conversation, whose head must keep its bytes.
  const { live } = new Replay(draft.messages, kit.plans.get(session.owner, session.opening).notes);
  draft.replay(live, kit.memory.shows(conducted));

  const compacts = shape.kind === 'compaction';
  if (!compacts) planSide(draft, shape);
  const section = compacts ? planCompaction(kit, draft, shape, key) : undefined;
  return () => {
    journal.add({
      ...draft.row(),
      kind: 'side',
      feature: shape.kind,
      ...(draft.runs(shape.kind) && { guard: shape.kind, mode: switches.features[shape.kind] }),
      ...(compacts && { session_key: key, class_id: COMPACTION_CLASS }),
      rule: shape.name,
      trigger: `The request has the shape “${shape.name}”.`,
      hidden_text: section,
    });
    if (!compacts) return;
    kit.plans.change(session.owner, key, { compacted_ms: Date.now() }, { stored: switches.features.mode === 'on' });
    kit.memory.compacting({ ...conducted, session: { ...session, key } });
  };
}

function planCompaction(kit: PlanKit, draft: Draft, shape: Shape, key: string): string | undefined {
  const { session } = draft.conducted;
  if (shape.thinking_off) setEffort(kit, draft, COMPACTION_CLASS);
  const index = draft.messages.findLastIndex(({ role }) => role === 'user');
  if (index === -1 || !draft.runs('compaction')) return undefined;
  const fetches = draft.acts('packages') ? kit.addresses.fetches({ ...session, key }) : undefined;
  const section = compactionSection(shape, kit.plans.get(session.owner, key), fetches);
  if (draft.decide('compaction', 'asked the summary to keep the runtime’s section')) draft.note(index, section);
  return section;
}
