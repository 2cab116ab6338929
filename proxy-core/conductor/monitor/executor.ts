import { addKnown } from '../../contract/counts';
import type { Outcome } from '../../contract/journal';
import type { Failure } from '../../protocols/failure';
import { extraRequestOf, REFUSED } from '../extra-request';
import type { ConductorColumns, Sent } from '../port';
import type { Session } from '../sessions';
import { hiddenText, type UpstreamRequest } from './follow-ups';
import type { Reader } from './reader';
import type { Delivery, Reading } from './reading';
import { sumUsage } from './usage-sum';

const CLIENT_LEFT = 499;

type Answered = [Reading, Sent];

/** Carries out the judge's rulings on one turn, from its first request to the end of its one answer. */
export class Executor {
  readonly readings: Reading[] = [];

  constructor(
    private readonly reader: Reader,
    private readonly delivery: Delivery,
    private readonly session: Session,
    private readonly columns: ConductorColumns,
  ) {}

  async run(request: UpstreamRequest): Promise<Failure | undefined> {
    let [reading, sent] = await this.read(request);
    if (!sent.delivered) return sent.failure;

    while (reading.followUp) {
      this.delivery.setAside(reading);
      const [next, nextSent] = await this.followUp(reading, reading.followUp, sent);
      // While the client has seen nothing of a second answer that failed, the first one can still end the turn.
      const { failure } = nextSent;
      if (failure && failure.status !== CLIENT_LEFT && !next.shown && !reading.cut) {
        const { verdict } = reading.followUp;
        if (verdict.remedy.type === 'regenerate' && verdict.remedy.withheld)
          reading.withhold(verdict, verdict.remedy.withheld);
        break;
      }
      [reading, sent] = [next, nextSent];
    }

    this.settleReplacements(reading);
    await this.delivery.deliver(reading, sumUsage(this.readings.map(({ usage }) => usage)), sent.failure !== undefined);
    return sent.failure;
  }

  private async followUp(before: Reading, act: NonNullable<Reading['followUp']>, sentBefore: Sent): Promise<Answered> {
    const [request, otherwise] = act.requests;
    this.countAct();
    let [reading, sent] = await this.read(request);
    if (otherwise && sent.failure && !sent.delivered && REFUSED.has(sent.failure.status)) {
      const hidden_text = hiddenText(act.verdict.remedy, false);
      act.amend({ action: 'ask_again', hidden_text, detail: { continuation_refused: sent.failure.status } });
      [reading, sent] = await this.read(otherwise);
    }

    const [was, is] = [sentBefore.attempt.prompt_tokens, sent.attempt.prompt_tokens];
    const hidden_tokens = was !== null && is !== null && is >= was ? is - was : null;
    this.columns.conductor_hidden_tokens = addKnown(this.columns.conductor_hidden_tokens, hidden_tokens);
    act.amend({
      outcome: outcomeOf(reading, sent),
      hidden_tokens,
      tokens_at_cut: before.cut ? sentBefore.attempt.completion_tokens : null,
      detail: { extra_request: extraRequestOf(sent.attempt) },
    });
    return [reading, sent];
  }

  private settleReplacements(delivered: Reading): void {
    for (const reading of this.readings) {
      for (const { verdict, amend } of reading.replacements) {
        const { remedy } = verdict;
        const helped = reading === delivered && !reading.followUp && !reading.gaveUp;
        if (remedy.type === 'stop') this.session.hint = { guard: verdict.guard, text: remedy.hint };
        amend?.({ outcome: remedy.type === 'stop' ? 'stopped' : helped ? 'rescued' : 'recurred' });
        this.countAct();
      }
    }
  }

  private async read(request: UpstreamRequest): Promise<Answered> {
    const answered = await this.reader.read(request);
    this.readings.push(answered[0]);
    return answered;
  }

  private countAct(): void {
    this.columns.conductor_acts += 1;
    this.columns.conductor_acted = true;
  }
}

function outcomeOf({ answer, cut, followUp, gaveUp }: Reading, { failure }: Sent): Outcome {
  if (failure) return failure.status === CLIENT_LEFT ? 'abandoned' : 'failed';
  const answered = answer.text.trim() !== '' || answer.calls.length > 0;
  return answered && !cut && !followUp && !gaveUp ? 'rescued' : 'recurred';
}
