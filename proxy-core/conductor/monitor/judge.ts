import type { Action, Decision, SafePoint, ShadowReason } from '../../contract/journal';
import type { Remedy, Verdict } from '../guard';
import type { Say } from '../plan/status-words';
import type { Switches } from '../switches';
import type { RowFields, TurnJournal } from '../turn-journal';
import type { Allowance } from './allowance';
import { type FollowUpRemedy, type FollowUps, hiddenText } from './follow-ups';
import type { Reading, Replacement } from './reading';

const RULINGS: Record<Remedy['type'], { sp: SafePoint; decision: Decision; action: Action }> = {
  close_reasoning: { sp: 'SP1', decision: 'CLOSE_REASONING', action: 'continue_message' },
  stop: { sp: 'SP1', decision: 'STOP_CALL', action: 'stop' },
  continue: { sp: 'SP2', decision: 'CONTINUE_HIDDEN', action: 'nudge' },
  repair: { sp: 'SP3', decision: 'REPAIR_CALL', action: 'repair' },
  regenerate: { sp: 'SP3', decision: 'REGENERATE_CALL', action: 'regenerate' },
};

/** Decides what becomes of each verdict, and journals it. Shadow is this class saying no. */
export class Judge {
  constructor(
    private readonly guards: Switches['guards'],
    private readonly followUps: FollowUps,
    private readonly allowance: Allowance,
    private readonly journal: TurnJournal,
    private readonly say: Say,
  ) {}

  /** Marks the reading with what is to be done. */
  rule(verdict: Verdict, reading: Reading): void {
    const { remedy } = verdict;
    const row = this.rowFor(verdict);
    const shadow_reason = this.guards.get(verdict.guard) ?? obstacle(remedy, reading);
    if (shadow_reason) {
      reading.unrepaired ||= remedy.type === 'repair';
      this.decline({ ...row, detail: { shadow_reason } }, reading);
    } else if (remedy.type === 'stop' || remedy.type === 'repair') {
      const amend = this.journal.add({ ...row, acted: true });
      this.say(remedy.type);
      reading.replacements.push({ verdict, amend, ...replacementFor(remedy, reading) });
    } else {
      this.askAgain(verdict, remedy, row, reading);
    }
  }

  private askAgain(verdict: Verdict, remedy: FollowUpRemedy, row: RowFields, reading: Reading): void {
    const { request, statedCalls, inspection, answer } = reading;
    const text = answer.text.slice(0, answer.text.length - (verdict.guard.hold ? inspection.held : 0));
    // Built before anything is cut, so that a fault here still leaves the answer whole.
    const requests = this.followUps.for(remedy, { request, statedCalls, answer: { ...answer, text } });
    const limit = this.allowance.spend(remedy.type);
    if (!limit) {
      this.say(remedy.type);
      reading.followUp = { verdict, requests, amend: this.journal.add({ ...row, acted: true }) };
      return;
    }
    reading.gaveUp = true;
    const givenUp: RowFields = { ...row, decision: 'GIVE_UP', action: 'none', hidden_text: null, detail: { limit } };
    if (remedy.type === 'regenerate' && remedy.withheld) {
      reading.withhold(verdict, remedy.withheld);
      this.journal.add({ ...givenUp, action: 'stop', acted: true, outcome: 'stopped' });
    } else {
      this.say('give_up');
      this.decline(givenUp, reading);
    }
  }

  private decline(row: RowFields, reading: Reading): void {
    const amend = this.journal.add({ ...row, outcome: 'unchanged' });
    if (row.sp === 'SP1') reading.ignored.push({ amend, at: performance.now(), characters: reading.characters });
  }

  private rowFor({ guard, rule, evidence, excerpt, remedy }: Verdict): RowFields {
    const { canContinue } = this.followUps;
    return {
      kind: 'monitor',
      task: guard.task,
      guard: guard.id,
      feature: guard.group,
      mode: this.guards.get(guard) ? 'shadow' : 'on',
      ...RULINGS[remedy.type],
      ...(remedy.type === 'close_reasoning' && !canContinue && { action: 'ask_again' }),
      rule,
      trigger: evidence,
      excerpt,
      hidden_text: hiddenText(remedy, canContinue),
    };
  }
}

/** Why a remedy that is switched on cannot be applied to this answer. */
function obstacle(remedy: Remedy, reading: Reading): ShadowReason | undefined {
  const { answer, followUp, replacements, held } = reading;
  if (followUp || replacements.at(-1)?.calls.length === 0) return 'superseded';
  if (reading.wrongForm) return 'wrong_form';
  if (remedy.type === 'close_reasoning') {
    return answer.text.trim() || answer.calls.length > 0 || answer.finish ? 'answer_started' : undefined;
  }
  if (remedy.type === 'continue') return undefined;
  const callsWentAsText = answer.calls.length === 0 && replacements.length === 0 && reading.unrepaired;
  return !held || callsWentAsText ? 'answer_started' : undefined;
}

function replacementFor(remedy: Extract<Remedy, { type: 'stop' | 'repair' }>, { answer }: Reading): Replacement {
  if (remedy.type === 'stop') return { text: remedy.explanation, calls: [], finish: 'stop' };
  return { text: '', calls: remedy.calls, finish: answer.finish === 'length' ? 'length' : 'tool_calls' };
}
