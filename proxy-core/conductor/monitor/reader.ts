import type { Frame } from '../../protocols/events';
import { has, textOf } from '../chunks';
import type { Guard, TurnFacts } from '../guard';
import type { Sent, Turn } from '../port';
import type { Switches } from '../switches';
import type { TurnJournal } from '../turn-journal';
import type { UpstreamRequest } from './follow-ups';
import { HeldFrames } from './held-frames';
import { Inspection } from './inspection';
import type { Judge } from './judge';
import { MisfiledAnswer } from './misfiled-answer';
import { type Delivery, Reading } from './reading';

export interface ReaderSetup {
  turn: Turn;
  facts: TurnFacts;
  guards: Switches['guards'];
  judge: Judge;
  delivery: Delivery;
  journal: TurnJournal;
  /** Whether this model's chat template is known to open the think tag. */
  thinkOpen: boolean;
  /** Called once, when the backend begins to answer and the turn can no longer go to another. */
  onAnswering(): void;
}

/** Sends a turn's requests and runs their frames past the guards, holding back only what an act could still change. */
export class Reader {
  private readonly guards: Guard[];
  private readonly holds: { ending: boolean; calls: boolean; text: boolean };
  private answering = false;
  private faulted = false;

  constructor(private readonly setup: ReaderSetup) {
    const { turn, facts, guards } = setup;
    this.guards = [...guards.keys()].filter((guard) => turn.stream || guard.check);
    const acting = facts.tools.size > 0 ? this.guards.filter((guard) => !guards.get(guard)) : [];
    const calls = acting.some((guard) => guard.group === 'tools' || guard.task === 'A1');
    this.holds = {
      calls,
      ending: calls || acting.some((guard) => guard.check),
      text: acting.some((guard) => guard.hold),
    };
  }

  async read(request: UpstreamRequest): Promise<[Reading, Sent]> {
    const { turn, facts, judge, thinkOpen } = this.setup;
    const inspection = new Inspection(this.guards, facts, { thinkOpen: thinkOpen && !request.thinkingOff });
    const held = this.holds.ending ? new HeldFrames(this.holds.calls, !turn.stream) : undefined;
    const reading = new Reading(request, inspection, held, turn.stream);
    const misfiled = request.continues && new MisfiledAnswer();

    const sent = await turn.send(request.body, (frames) => {
      if (!this.answering) this.setup.onAnswering();
      this.answering = true;
      this.take(reading, misfiled ? frames.flatMap((frame) => misfiled.pass(frame)) : frames);
      return reading.cut ? 'cut' : undefined;
    });
    if (misfiled) this.take(reading, misfiled.release());

    if (!sent.failure && !reading.cut) {
      this.guarded(() => {
        for (const verdict of inspection.finish()) judge.rule(verdict, reading);
      });
    }
    for (const { amend, at, characters } of reading.ignored) {
      const finish = reading.answer.finish ?? sent.attempt.outcome;
      const ms = Math.round(performance.now() - at);
      amend({ detail: { ran_on: { ms, characters: reading.characters - characters, finish } } });
    }
    return [reading, sent];
  }

  private take(reading: Reading, frames: readonly Frame[]): void {
    const { held, inspection } = reading;
    const free: Frame[] = [];
    for (const frame of frames) {
      // Usage that came in the same read as a cut was still spent.
      reading.note(frame);
      if (reading.cut) continue;
      this.guarded(() => this.watch(reading, frame));
      if (this.faulted && held) free.push(...held.letGo());
      if (!held) free.push(frame);
      else for (const due of held.add(frame, this.holds.text && !this.faulted ? inspection.held : 0)) free.push(due);
    }
    reading.shown ||= free.some((frame) => has(frame, 'tool_call') || textOf(frame).trim() !== '');
    this.setup.delivery.show(free);
  }

  private watch(reading: Reading, frame: Frame): void {
    const verdicts = frame.events.flatMap((event) => reading.inspection.see(event));
    for (const verdict of verdicts) this.setup.judge.rule(verdict, reading);
    reading.cut = reading.followUp !== undefined || reading.replacements.length > 0;
  }

  /** After a fault, the rest of the turn is relayed unchecked. */
  private guarded(check: () => void): void {
    if (this.faulted) return;
    try {
      check();
    } catch (error) {
      this.faulted = true;
      this.setup.journal.fault(error);
    }
  }
}
