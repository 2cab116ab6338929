import { LRUCache } from 'lru-cache';
import { Refusal } from '../../protocols/failure';

const MINUTE_MS = 60_000;

/** So many uses in any minute, for each caller. */
export class RateLimit {
  private readonly uses = new LRUCache<string, number[]>({ max: 4096 });

  constructor(
    private readonly perMinute: number,
    private readonly what: string,
  ) {}

  /** Throws a `Refusal` that says how long to wait. A refused call uses nothing up. */
  take(caller: string, count = 1): void {
    const now = performance.now();
    const recent = (this.uses.get(caller) ?? []).filter((at) => now - at < MINUTE_MS);
    const inTheWay = recent[recent.length + count - this.perMinute - 1];
    if (inTheWay === undefined) {
      this.uses.set(caller, [...recent, ...Array<number>(count).fill(now)]);
      return;
    }
    const retryAfterSeconds = Math.ceil((inTheWay + MINUTE_MS - now) / 1000);
    const message = `At most ${this.perMinute} ${this.what} a minute. Try again in ${retryAfterSeconds} s.`;
    throw new Refusal({ status: 429, code: 'rate_limit_exceeded', message, retryAfterSeconds });
  }
}
