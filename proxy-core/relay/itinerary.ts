import type { Target } from '../backends/target';
import type { Failure } from '../protocols/failure';
import { BUDGET_CODES } from './budgets';
import { deservesFallback, MAX_TRIES, retryDelayMs } from './retry-policy';

export interface Stop {
  target: Target;
  purpose: 'first' | 'retry' | 'fallback';
  waitMs: number;
}

/** Where a request goes after a miss: its pool's other members, then each fallback, then back again after a wait. */
export class Itinerary {
  private firstRefusal: Failure | undefined;
  private lastSent: { target: Target; failure: Failure } | undefined;
  private triesLeft = MAX_TRIES;
  private retries = 0;

  constructor(
    private readonly members: Target[],
    private fallbacks: Target[],
    private readonly isFree: (target: Target) => boolean,
  ) {}

  /** What to tell the client once there is nowhere left to go. */
  get failure(): Failure | undefined {
    return this.lastSent?.failure ?? this.firstRefusal;
  }

  /** The backend was asked, and failed. */
  afterFailure({ target }: Stop, failure: Failure, memberFailed = false): Stop | undefined {
    this.lastSent = { target, failure };
    const passing = deservesFallback(failure);
    if (this.members.length > 0 && (passing || memberFailed)) return this.next();
    this.triesLeft -= 1;
    return passing && this.triesLeft > 0 ? this.next() : undefined;
  }

  /** The backend was not asked, which uses up no try. */
  afterRefusal({ purpose }: Stop, failure: Failure): Stop | undefined {
    this.firstRefusal ??= failure;
    if (BUDGET_CODES.includes(failure.code)) this.fallbacks = this.fallbacks.filter(this.isFree);
    return purpose === 'retry' ? undefined : this.next();
  }

  private next(): Stop | undefined {
    const target = this.members.shift() ?? this.fallbacks.shift();
    if (target) return { target, purpose: 'fallback', waitMs: 0 };
    if (!this.lastSent) return undefined;
    const waitMs = retryDelayMs(this.lastSent.failure, this.retries++);
    return waitMs === undefined ? undefined : { target: this.lastSent.target, purpose: 'retry', waitMs };
  }
}
