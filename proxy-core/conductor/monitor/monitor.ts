import type { Failure } from '../../protocols/failure';
import type { ConductedTurn, Opening } from '../conducted-turn';
import { modelId } from '../extra-request';
import { holdsSwitch } from '../thinking';
import { hasAnswer } from '../turn-facts';
import { Allowance } from './allowance';
import { Executor } from './executor';
import { FollowUps } from './follow-ups';
import { Judge } from './judge';
import { OneStream } from './one-stream';
import { Reader } from './reader';
import { WholeAnswer } from './whole-answer';

/** Watches turns from their first request to their end. */
export class Monitor {
  /** Models whose last answer closed a think tag that their chat template had opened. */
  private readonly opensThink = new Set<string>();

  async run(conducted: ConductedTurn, { body, say, onAnswering }: Opening): Promise<Failure | undefined> {
    const { turn, request, facts, session, switches, limits, journal } = conducted;
    const { guards } = switches;
    const model = modelId(turn.target);
    const followUps = new FollowUps(turn.target, facts.tools.size > 0);
    // Chats that open alike cannot be told apart yet, and must not use up each other's second requests.
    const known = session.named || hasAnswer(facts.messages);
    const allowance = new Allowance(limits, known ? session : { followUps: [] });
    const judge = new Judge(guards, followUps, allowance, journal, say);
    const delivery = turn.stream ? new OneStream(turn) : new WholeAnswer(turn);
    const thinkOpen = this.opensThink.has(model);
    const reader = new Reader({ turn, facts, guards, judge, delivery, journal, thinkOpen, onAnswering });
    const executor = new Executor(reader, delivery, session, turn.columns);

    const thinkingOff = holdsSwitch(request, followUps.thinkingOff);
    const failure = await executor.run({ body, thinkingOff });

    const first = executor.readings[0];
    if (first?.inspection.templateOpened) this.opensThink.add(model);
    else if (first?.answer.finish === 'stop' && !thinkingOff) this.opensThink.delete(model);
    return failure;
  }
}
