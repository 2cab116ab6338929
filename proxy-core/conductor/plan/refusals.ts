import { LRUCache } from 'lru-cache';
import { isContextOverflow } from '../../protocols/errors';
import { withFields } from '../chat-request';
import { REFUSED } from '../extra-request';
import type { Turn } from '../port';
import type { Draft } from './draft';

/** No list of what models accept is complete. A request that our fields got refused goes again without them. */
export class Refusals {
  private readonly known = new LRUCache<string, true>({ max: 1024, ttl: 3_600_000 });

  /** The draft's request, and the way to send it. */
  guard(draft: Draft, turn: Turn): [body: Buffer, send: Turn['send']] {
    const trial = JSON.stringify([turn.target.backend.id, turn.target.model, draft.fields]);
    if (this.known.has(trial)) draft.dropFields();
    const plain = draft.body;
    const body = withFields(plain, draft.fields);
    if (body === plain) return [body, turn.send];

    const send: Turn['send'] = async (sending, listener) => {
      const sent = await turn.send(sending, listener);
      const { failure } = sent;
      const refused = failure && !sent.delivered && REFUSED.has(failure.status) && !isContextOverflow(failure);
      if (sending !== body || !refused) return sent;
      draft.dropFields();
      const again = await turn.send(plain, listener);
      if (again.delivered) this.known.set(trial, true);
      return again;
    };
    return [body, send];
  }
}
