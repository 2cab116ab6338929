import type { Target } from '../../backends/target';
import type { RouterSettings } from '../../contract/plan';
import type { ConductedTurn } from '../conducted-turn';
import type { Ask, Turn } from '../port';
import { hasAnswer, messageText } from '../turn-facts';

// Keeps the conductor's own requests from costing a conversation its place or its cache.

/** The three questions and the turn. */
const AT_ONCE = 4;

/** Whether `asked` is the turn's own backend, and may have a single slot. */
export const sharesSlot = ({ target }: Turn, asked: Target): boolean =>
  asked.backend.id === target.backend.id && Number.isFinite(target.kind.questions.evictable);

/**
 * Whether a request to `asked` could push this conversation out of a one-slot engine's cache. Ahead of the first
 * answer there is nothing in it to lose.
 */
export function wouldEvict(
  { turn, request, facts: { messages } }: ConductedTurn,
  asked: Target,
  settings: RouterSettings,
  when: 'before_turn' | 'after_turn' = 'before_turn',
): boolean {
  const cached = when === 'after_turn' || hasAnswer(messages);
  if (!settings.spare_cache || !cached || !sharesSlot(turn, asked)) return false;
  const tools = JSON.stringify(request.tools ?? '').length;
  return messages.reduce((size, message) => size + messageText(message).length, tools) > asked.kind.questions.evictable;
}

/** Whether questions that the turn does not wait for could take a request's place under the backend's cap. */
export function lacksRoom(turn: Turn, asked: Target): boolean {
  const { id, max_inflight } = turn.target.backend;
  return asked.backend.id === id && max_inflight !== null && turn.busy() + AT_ONCE > max_inflight;
}

/** Asks one question at a time, only while the turn's backend is free, and gives way to any other request. */
export function askingWhenFree({ ask, busy }: Turn): Ask {
  let queue: Promise<unknown> = Promise.resolve();
  return (clientKind, request, signal) => {
    const asked = queue.then(() =>
      ask(clientKind, request, busy() > 0 ? AbortSignal.abort() : signal, { yields: true }),
    );
    queue = asked;
    return asked;
  };
}
