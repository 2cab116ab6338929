import { LRUCache } from 'lru-cache';
import type { Attempt } from '../relay/attempt';

const MATCHES_NEEDED = 2;
const ANSWERS_JUDGED = 8;
/** A shorter answer is within the tolerance however its frames are cut, so it proves nothing. */
const TELLING_TOKENS = 8;

interface Standing {
  matches: number;
  /** How many more answers must match before the last miss is forgotten. */
  probation: number;
}

/** Engines frame tool calls in other ways than text, and each protocol in its own. */
function keyOf({ target, endpoint, meter }: Attempt): string {
  return `${target.backend.url} ${endpoint} ${meter.toolCalls > 0} ${target.model}`;
}

/** Learns from finished answers where one frame is one token. Only there are frames shown as tokens. */
export class FrameProof {
  private readonly standings = new LRUCache<string, Standing>({ max: 1024 });

  judge(attempt: Attempt, tokens: number): void {
    if (attempt.outcome !== 'ok' || !attempt.answer?.streamed) return;
    const matches = Math.abs(attempt.meter.outputFrames - tokens) <= 2 + tokens / 100;
    if (matches && tokens < TELLING_TOKENS) return;
    const key = keyOf(attempt);
    const standing = this.standings.get(key) ?? { matches: 0, probation: 0 };
    standing.matches += Number(matches);
    standing.probation = matches ? Math.max(0, standing.probation - 1) : ANSWERS_JUDGED;
    this.standings.set(key, standing);
  }

  holdsFor(attempt: Attempt): boolean {
    if (attempt.target.kind.figures.liveBoard) return false;
    const standing = this.standings.get(keyOf(attempt));
    return standing !== undefined && standing.matches >= MATCHES_NEEDED && standing.probation === 0;
  }
}
