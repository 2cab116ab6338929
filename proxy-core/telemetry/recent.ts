import { HISTORY_SECONDS } from '../contract/parallel';

/** Keeps percentiles cheap under a flood of requests. */
const TTFTS_PER_SECOND = 64;

/** What one backend did in one second of the monotonic clock. */
export class Second {
  tokens = 0;
  /** Answers that stated their prompt's size. */
  counted = 0;
  /** The prompts of those that also stated how much was cached. */
  cacheableTokens = 0;
  cachedTokens = 0;
  costMicros = 0;
  costed = 0;
  costless = 0;
  readonly ttfts: number[] = [];

  addTtft(ms: number): void {
    if (this.ttfts.length < TTFTS_PER_SECOND) this.ttfts.push(ms);
  }
}

const secondOf = (at: number): number => Math.floor(at / 1000);

/** One backend's last five minutes. */
export class Recent {
  private readonly seconds = new Map<number, Second>();

  at(ms: number): Second {
    return this.seconds.get(secondOf(ms)) ?? this.open(secondOf(ms));
  }

  /** Spreads tokens evenly over the time in which they were made. */
  addTokens(tokens: number, from: number, to: number): void {
    if (secondOf(from) >= secondOf(to)) {
      this.at(to).tokens += tokens;
      return;
    }
    const first = Math.max(secondOf(from), secondOf(to) - HISTORY_SECONDS);
    for (let start = first * 1000; start < to; start += 1000) {
      this.at(start).tokens += (tokens * (Math.min(to, start + 1000) - Math.max(from, start))) / (to - from);
    }
  }

  /** The seconds of the last `span` in which something happened, the current one included. */
  since(span: number, now: number): Second[] {
    return [...this.seconds].flatMap(([index, second]) => (index > secondOf(now) - span ? second : []));
  }

  /** Tokens in each whole second, oldest first. */
  history(now: number, length = HISTORY_SECONDS): number[] {
    const first = secondOf(now) - length;
    const tokensIn = (index: number) => Math.max(0, this.seconds.get(first + index)?.tokens ?? 0);
    return Array.from({ length }, (_, index) => Math.round(tokensIn(index) * 10) / 10);
  }

  private open(index: number): Second {
    if (this.seconds.size >= 2 * HISTORY_SECONDS) {
      for (const old of this.seconds.keys()) if (old < index - HISTORY_SECONDS) this.seconds.delete(old);
    }
    const second = new Second();
    this.seconds.set(index, second);
    return second;
  }
}
