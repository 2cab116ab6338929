import { LRUCache } from 'lru-cache';
import type { ConductedTurn } from '../conducted-turn';
import { isDialogue } from '../turn-facts';
import type { SessionPlan, SessionPlans } from './session-plans';

const SOON_MS = 600_000;

const clientKey = ({ session, client }: ConductedTurn): string => `${session.owner} ${client}`;

export interface Start {
  plan: SessionPlan;
  /** The client has replaced the conversation's head, and every note with it. */
  rewritten: boolean;
  /** Called once the backend answers. */
  settle(): void;
}

/**
 * A session that its client does not name is known by its opening, which a compaction replaces, and which Qwen
 * Code rewrites again a turn later. This links the sessions before and after.
 */
export class Succession {
  /** By owner and client. */
  private readonly latest = new LRUCache<string, { key: string; lastCall: unknown }>({ max: 1024 });

  constructor(private readonly plans: SessionPlans) {}

  /** The key of the session that a compaction request is for. */
  compacted(conducted: ConductedTurn): string {
    const { owner, key, named } = conducted.session;
    return named || this.plans.get(owner, key).classId ? key : (this.latest.get(clientKey(conducted))?.key ?? key);
  }

  /** The plan that a turn starts from. */
  startOf(conducted: ConductedTurn): Start {
    const { plans, latest } = this;
    const { owner, key, named } = conducted.session;
    const own = plans.get(owner, key);
    if (named) return { plan: own, rewritten: own.compacted_ms !== undefined, settle() {} };

    const said = conducted.facts.messages.filter(isDialogue);
    const calls = said.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    const former = latest.get(clientKey(conducted)) ?? { key, lastCall: undefined };
    const earlier = plans.get(owner, former.key);
    const compacted = said.length > 1 && (earlier.compacted_ms ?? 0) > Date.now() - SOON_MS;
    const continues = former.key !== key && !own.classId && (compacted || calls.some((id) => id === former.lastCall));
    return {
      plan: continues ? earlier : own,
      rewritten: continues || own.compacted_ms !== undefined,
      settle() {
        latest.set(clientKey(conducted), { key, lastCall: calls.at(-1) });
        if (continues) plans.change(owner, former.key, { compacted_ms: undefined }, { stored: false });
      },
    };
  }
}
