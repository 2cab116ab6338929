import { randomUUID } from 'node:crypto';
import type { JournalEntry, JournalSink } from '../contract/journal';
import type { Turn } from './port';

export type Origin = Pick<JournalEntry, 'session_key' | 'client_kind' | 'profile' | 'mode'>;
export type RowFields = Pick<JournalEntry, 'kind'> & Partial<JournalEntry>;
/** Changes a row that is already in the journal. Its `detail` grows; other fields are replaced. */
export type Amend = (changes: Partial<JournalEntry>) => void;

/** Writes one request's rows. */
export class TurnJournal {
  constructor(
    private readonly sink: JournalSink,
    private readonly turn: Pick<Turn, 'requestId' | 'user' | 'target'>,
    private readonly origin: Origin,
    private readonly keepTexts: boolean,
  ) {}

  add(fields: RowFields): Amend {
    const { requestId, user, target } = this.turn;
    let entry: JournalEntry = {
      ...this.origin,
      key: randomUUID(),
      ts_ms: Date.now(),
      request_id: requestId,
      user,
      backend: target.backend.id,
      model: target.model,
      task: null,
      feature: null,
      acted: false,
      outcome: null,
      kind: fields.kind,
    };
    const amend: Amend = ({ excerpt, hidden_text, ...changes }) => {
      entry = { ...entry, ...changes, detail: changes.detail ? { ...entry.detail, ...changes.detail } : entry.detail };
      this.sink.record({ ...entry, ...(this.keepTexts && { excerpt, hidden_text }) });
    };
    amend(fields);
    return amend;
  }

  fault(error: unknown): void {
    // An error's message may quote the request, so it is kept like any other text.
    const excerpt = error instanceof Error ? error.stack : String(error);
    const trigger = `The conductor failed with ${error instanceof Error ? error.name : 'an error'} and stood aside.`;
    this.add({ kind: 'monitor', rule: 'fault', decision: 'PASS', action: 'none', outcome: 'fault', trigger, excerpt });
  }
}
