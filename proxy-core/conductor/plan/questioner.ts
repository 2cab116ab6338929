import { LRUCache } from 'lru-cache';
import type { Target } from '../../backends/target';
import type { ExtraRequest } from '../../contract/journal';
import type { Stage } from '../../contract/plan';
import { digest } from '../digest';
import { extraRequestOf, modelId, REFUSED } from '../extra-request';
import type { Ask } from '../port';
import { type ChoiceQuestion, choiceRequest, readChoice } from './choice';

const REMEMBERED = 2048;
/** Long enough for a turn's retries, which must not ask again. */
const FAILURE_KEPT_MS = 10_000;
/** A model that keeps failing its questions would make every message wait for nothing. */
const REST = { afterFailures: 6, ms: 60_000 };

/** A refusal may have been about one message, so the usual fields get another try. */
const BARE_MS = 3_600_000;

export interface Asking {
  target: Target;
  ask: Ask;
  deadlineMs: number;
  left?: AbortSignal;
}

export type Reply = Omit<Stage, 'question' | 'accepted'> & {
  /** Undefined when no request was sent. */
  request?: ExtraRequest;
};

interface Habits {
  failures: number;
  restsUntil: number;
  /** It refused the kind's usual fields. */
  bareUntil: number;
}

/** Asks closed questions, each once per text and model. Never rejects. */
export class Questioner {
  private readonly replies = new LRUCache<string, Promise<Reply>>({ max: REMEMBERED, ttl: 24 * 3_600_000 });
  private readonly models = new LRUCache<string, Habits>({ max: REMEMBERED });

  async answer(asking: Asking, question: ChoiceQuestion): Promise<Reply> {
    const model = modelId(asking.target);
    const key = digest([model, question]);
    const known = this.replies.get(key);
    if (known) return { ...(await known), request: undefined, ms: 0, cached: true };

    const habits = this.models.get(model) ?? { failures: 0, restsUntil: 0, bareUntil: 0 };
    this.models.set(model, habits);
    if (habits.restsUntil > performance.now()) return { choice: null, confidence: null, ms: 0, error: 'resting' };

    const pending = this.send(asking, question, habits);
    this.replies.set(key, pending);
    const reply = await pending;
    if (asking.left?.aborted) {
      this.replies.delete(key);
      return { ...reply, error: reply.error && 'client_left' };
    }
    if (reply.error) this.replies.set(key, Promise.resolve(reply), { ttl: FAILURE_KEPT_MS });
    if (!reply.error) habits.failures = 0;
    else if (reply.error === 'timeout' || reply.error === 'nonsense') habits.failures += 1;
    if (habits.failures >= REST.afterFailures) habits.restsUntil = performance.now() + REST.ms;
    return reply;
  }

  private async send(
    { target, ask, deadlineMs, left }: Asking,
    question: ChoiceQuestion,
    habits: Habits,
  ): Promise<Reply> {
    const stop = new AbortController();
    const giveUp = (): void => stop.abort();
    const deadline = setTimeout(giveUp, deadlineMs);
    if (left?.aborted) giveUp();
    left?.addEventListener('abort', giveUp);
    const bare = habits.bareUntil > performance.now();
    const { row, text } = await ask('harness', choiceRequest(target, question, { bare }), stop.signal);
    clearTimeout(deadline);
    left?.removeEventListener('abort', giveUp);

    const about = { ms: Math.round(row.total_ms), request: extraRequestOf(row.attempts[0]) };
    const read = row.error_type ? undefined : readChoice(text, Object.keys(question.choices));
    if (!bare && REFUSED.has(row.upstream_status ?? 0)) habits.bareUntil = performance.now() + BARE_MS;
    // Without its switch, a thinking model uses up the answer's few tokens.
    if (bare && !read && row.finish_reason === 'length') habits.bareUntil = 0;
    if (read) return { ...about, choice: read.choice, confidence: read.confidence };
    return {
      ...about,
      choice: null,
      confidence: null,
      error: stop.signal.aborted ? 'timeout' : (row.error_type ?? 'nonsense'),
    };
  }
}
