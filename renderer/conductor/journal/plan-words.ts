import { formatDuration, formatPercent } from '../../../proxy-core/contract/format';
import type { JournalRow } from '../../../proxy-core/contract/journal';
import type { ClassSource, Stage } from '../../../proxy-core/contract/plan';

// The router's rows, in plain words.

export const DECISION_TITLES: Partial<Record<string, string>> = {
  class: 'Class question',
  first_stage: 'Decider’s class',
  package: 'Package question',
  skill: 'Skill question',
  side: 'Side request',
  compaction: 'Compaction',
};

export const SOURCES: Record<ClassSource, string> = {
  question: 'The classifier said so.',
  first_stage: 'The decider said so.',
  unsure: 'The classifier was not sure enough to change it.',
  failed: 'The question failed, so this is the profile’s default.',
  tool_turn: 'A tool turn keeps its class.',
  after_compaction: 'The class is kept after a compaction.',
  pointless: 'Nothing was asked, since no answer could change anything.',
  spared_cache: 'Nothing was asked, to keep the conversation in the engine’s cache.',
  no_room: 'Nothing was asked, to leave the turn room under the backend’s cap.',
  off: 'This is the profile’s default.',
};

export function stageFacts(stages: readonly Stage[]): [string, string][] {
  return stages.map(({ question, choice, confidence, accepted, cached, error, ms }) => {
    const answer =
      choice === null
        ? `no answer (${error})`
        : `${choice} at ${formatPercent(confidence)}${accepted ? '' : ', not taken'}`;
    return [DECISION_TITLES[question] ?? question, `${answer} · ${cached ? 'cached' : formatDuration(ms)}`];
  });
}

/** Undefined for a row that is not the router's. */
export function planWords(row: JournalRow): { headline: string; deed: string } | undefined {
  if (row.kind === 'question') {
    const headline = row.feature === 'states' ? 'Narrator' : (DECISION_TITLES[row.guard ?? ''] ?? 'Question');
    return { headline, deed: row.acted ? 'Took the answer' : 'Changed nothing' };
  }
  if (row.kind !== 'route' && row.kind !== 'side') return undefined;
  const deeds = (row.decisions ?? []).map(({ acted, what }) => (acted ? what : `would have ${what}`));
  const deed = deeds.join('; ') || (row.replayed?.length ? 'replayed earlier notes' : 'changed nothing');
  const headline = row.kind === 'route' ? `Turn: ${row.class_id}` : (DECISION_TITLES[row.feature ?? ''] ?? '');
  return { headline, deed: deed.replace(/^./, (first) => first.toUpperCase()) };
}
