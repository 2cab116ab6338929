import type { AttemptRecord, LedgerRow } from '../contract/ledger';
import { outputTokens } from '../contract/usage';
import type { Attempt } from '../relay/attempt';
import { FrameProof } from './frame-proof';
import { Recent } from './recent';

/** What the backends have done lately. It is fed once per request, and by the Parallel view while that is open. */
export class Activity {
  readonly proof = new FrameProof();
  private readonly backends = new Map<string, Recent>();
  /** How much of a running answer is in the history already. */
  private readonly entered = new WeakMap<Attempt, { tokens: number; until: number }>();

  of(backendId: string): Recent {
    const known = this.backends.get(backendId);
    if (known) return known;
    const recent = new Recent();
    this.backends.set(backendId, recent);
    return recent;
  }

  /** A running answer had made `tokens` by the time `until`. */
  progressed(attempt: Attempt, tokens: number, until: number): void {
    this.enter(attempt, tokens, until);
    this.entered.set(attempt, { tokens, until });
  }

  ended(row: LedgerRow, attempts: readonly Attempt[], now: number): void {
    if (row.backend !== null && row.ttft_ms !== null) this.of(row.backend).at(now).addTtft(row.ttft_ms);
    for (const attempt of attempts) {
      const { record } = attempt;
      if (!record || record.endpoint === 'count_tokens' || !(record.produced_output || record.outcome === 'ok'))
        continue;
      this.addAnswer(record, now);
      const tokens = outputTokens(record);
      if (tokens === null) continue;
      this.proof.judge(attempt, tokens);
      this.enter(attempt, tokens, attempt.meter.lastOutputAt ?? now);
    }
  }

  private addAnswer({ backend, prompt_tokens, cached_tokens, cost_micros }: AttemptRecord, now: number): void {
    const second = this.of(backend).at(now);
    if (prompt_tokens !== null) second.counted += 1;
    if (prompt_tokens !== null && cached_tokens !== null) {
      second.cacheableTokens += prompt_tokens;
      second.cachedTokens += cached_tokens;
    }
    second.costMicros += cost_micros ?? 0;
    second[cost_micros === null ? 'costless' : 'costed'] += 1;
  }

  private enter(attempt: Attempt, tokens: number, until: number): void {
    const before = this.entered.get(attempt);
    const from = before?.until ?? decodingSince(attempt);
    this.of(attempt.target.backend.id).addTokens(tokens - (before?.tokens ?? 0), from, until);
  }
}

/** Where tokens were made out of sight, all that is known is when the request was sent. */
function decodingSince({ answer, meter, startedAt }: Attempt): number {
  const hidden = !answer?.streamed || (!meter.sawReasoning && meter.counts.reasoning_tokens);
  return hidden ? startedAt : (meter.firstOutputAt ?? startedAt);
}
