import type { MonitorSettings } from '../../contract/conductor';
import type { Limit } from '../../contract/journal';
import type { Session } from '../sessions';
import type { FollowUpRemedy } from './follow-ups';

const HOUR_MS = 3_600_000;

/** Bounds a turn's second requests. An act is one kind of remedy, however often it is tried. */
export class Allowance {
  private readonly tried: FollowUpRemedy['type'][] = [];

  constructor(
    private readonly limits: MonitorSettings['limits'],
    private readonly session: Pick<Session, 'followUps'>,
  ) {}

  /** Spends one second request, or names the limit that forbids it. */
  spend(remedy: FollowUpRemedy['type']): Limit | undefined {
    const { limits, session, tried } = this;
    const tries = { close_reasoning: 1, continue: limits.nudges, regenerate: limits.regenerates }[remedy];
    session.followUps = session.followUps.filter((at) => at > performance.now() - HOUR_MS);
    if (tried.filter((type) => type === remedy).length >= tries) return 'tries';
    if (tried.length >= limits.follow_ups) return 'follow_ups';
    if (new Set([...tried, remedy]).size > limits.acts_per_request) return 'acts_per_request';
    if (session.followUps.length >= limits.acts_per_session_hour) return 'acts_per_session_hour';
    tried.push(remedy);
    session.followUps.push(performance.now());
  }
}
