import type { JournalSink } from '../contract/journal';
import type { Ledger } from './ledger';

/** An entry that cannot be written counts among the ledger's dropped rows. */
export function journalSink(ledger: Ledger, onWritten: () => void): JournalSink {
  const onDropped = () => {
    ledger.droppedRows += 1;
  };
  return { record: (entry) => void ledger.write('recordJournal', entry).then(onWritten, onDropped) };
}
