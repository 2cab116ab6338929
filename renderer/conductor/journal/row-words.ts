import { formatCost, formatDuration, formatTokens, plural, UNKNOWN } from '../../../proxy-core/contract/format';
import type {
  Action,
  ExtraRequest,
  JournalRow,
  Limit,
  Outcome,
  ShadowReason,
} from '../../../proxy-core/contract/journal';
import type { Tone } from '../../ui/tone';
import { aideWords } from './aide-words';
import { planWords, SOURCES } from './plan-words';

// The journal's codes, in plain words.

const ACTIONS: Record<Action, string> = {
  continue_message: 'closed the reasoning and had the model answer',
  ask_again: 'asked again with thinking off',
  nudge: 'nudged the model to go on',
  regenerate: 'asked for the call again',
  repair: 'delivered the call in proper form',
  stop: 'stopped the call',
  note: 'added a hint to the turn',
  none: 'left the answer as it was',
};

const OUTCOMES: Record<Outcome, [string, Tone]> = {
  rescued: ['Rescued', 'good'],
  recurred: ['Not enough', 'warn'],
  failed: ['Request failed', 'bad'],
  abandoned: ['Client left', 'neutral'],
  stopped: ['Stopped', 'good'],
  unchanged: ['Not acted on', 'neutral'],
  fault: ['Fault', 'bad'],
};

const SHADOW_REASONS: Record<ShadowReason, string> = {
  mode: 'The backend, or the client through X-Tandem, asked for shadow.',
  group: 'This feature group is in shadow for the model.',
  profile: 'The profile keeps this guard in shadow.',
  guard: 'This guard is in shadow until it is promoted.',
  words_uncalibrated: 'The loop detector acts only where your labels have calibrated it.',
  no_continue_final_message: 'This backend cannot continue a message, and asking again is in shadow until promoted.',
  answer_started: 'Too much of the answer had reached the client already.',
  wrong_form: 'The backend ignored the request’s stream setting, so no second answer could be joined to it.',
  superseded: 'Another guard had already asked for a second request.',
};

const LIMITS: Record<Limit, string> = {
  tries: 'This remedy had been tried as often as allowed.',
  follow_ups: 'The turn had used all its second requests.',
  acts_per_request: 'The turn had used as many different remedies as allowed.',
  acts_per_session_hour: 'The session had used all its second requests for the hour.',
};

export const isVerdict = ({ guard, decision }: JournalRow): boolean =>
  guard !== null && decision !== 'PROMPT_TAIL_NOTE';

export function headline(row: JournalRow, guardTitle: (id: string | null) => string): string {
  if (row.kind !== 'monitor') return (planWords(row) ?? aideWords(row))?.headline ?? row.kind;
  if (row.decision === 'PROMPT_TAIL_NOTE') return 'Hint after a stopped call';
  return row.outcome === 'fault' ? 'Conductor fault' : guardTitle(row.guard);
}

export const evidence = (row: JournalRow): string => row.trigger ?? (row.source ? SOURCES[row.source] : '');

/** What was done, or would have been. */
export function deed(row: JournalRow): string {
  const { action, acted } = row;
  if (!action) return (planWords(row) ?? aideWords(row))?.deed ?? '';
  const done = ACTIONS[action];
  return acted || action === 'none' ? done.replace(/^./, (first) => first.toUpperCase()) : `Would have ${done}`;
}

export function result(row: JournalRow): [string, Tone] | undefined {
  if (row.decision === 'GIVE_UP') return ['Gave up', 'warn'];
  if (!isVerdict(row) && !row.outcome) return undefined;
  if (isVerdict(row) && row.mode === 'shadow') return ['Shadow', 'neutral'];
  if (row.kind !== 'monitor' && !row.outcome) return undefined;
  return row.outcome ? OUTCOMES[row.outcome] : ['Under way', 'accent'];
}

/** Why it was not acted on, and whatever else the row knows. */
export function remarks({ detail }: JournalRow): string[] {
  const { shadow_reason, limit, continuation_refused, ran_on } = detail ?? {};
  return [
    shadow_reason && SHADOW_REASONS[shadow_reason],
    limit && LIMITS[limit],
    continuation_refused && `The backend refused to continue the message, with status ${continuation_refused}.`,
    ran_on &&
      `The answer ran on for ${plural(ran_on.characters, 'character')} in ${formatDuration(ran_on.ms)}, and ended as “${ran_on.finish}”.`,
  ].filter((remark) => typeof remark === 'string');
}

export function extraWords({ usage, cost_micros }: ExtraRequest): { tokens: string; cost: string } {
  const { prompt_tokens: sent, completion_tokens: got } = usage;
  const tokens = sent === null && got === null ? UNKNOWN : `${formatTokens(sent)} in, ${formatTokens(got)} out`;
  return { tokens, cost: formatCost({ ...usage, cost_micros }) };
}
