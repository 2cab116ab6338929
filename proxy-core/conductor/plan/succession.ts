import { LRUCache } from 'lru-cache';
import type { ConductedTurn } from '../conducted-turn';
import type { SessionPlan, SessionPlans } from './session-plans';

const SOON_MS = 600_000;

const clientKey = ({ session, client }: ConductedTurn): string => `${session.owner} ${client}`;

/** A session that its client does not name is known by its opening, which a compaction replaces. This links the two. */
export class Succession {
  /** By owner and client. */
  private readonly latest = new LRUCache<string, string>({ max: 1024 });

  constructor(private readonly plans: SessionPlans) {}

  /** The key of the session that a compaction request is for. */
  compacted(conducted: ConductedTurn): string {
    const { owner, key, named } = conducted.session;
    return named || this.plans.get(owner, key).classId ? key : (this.latest.get(clientKey(conducted)) ?? key);
  }

  /** The plan that a turn starts from, and the step that settles it. */
  planFor(conducted: ConductedTurn): [SessionPlan, () => void] {
    const { plans, latest } = this;
    const { owner, key, named } = conducted.session;
    const own = plans.get(owner, key);
    if (named) return [own, () => {}];

    const former = latest.get(clientKey(conducted)) ?? key;
    const earlier = plans.get(owner, former);
    const isNewChat =
      conducted.facts.messages.filter(({ role }) => role !== 'system' && role !== 'developer').length === 1;
    const continues = !own.classId && !isNewChat && (earlier.compacted_ms ?? 0) > Date.now() - SOON_MS;
    const settle = (): void => {
      latest.set(clientKey(conducted), key);
      if (continues) plans.change(owner, former, { compacted_ms: undefined }, { stored: false });
    };
    return [continues ? earlier : own, settle];
  }
}
