import type { JournalSink } from '../contract/journal';
import type { Ledger } from './ledger';

/** An entry that cannot be written is lost. Only the first such loss is logged. */
export function journalSink(ledger: Ledger, onWritten: () => void): JournalSink {
  let logged = false;
  const onLost = (error: Error): void => {
    if (!logged) console.error(`The conductor's journal is losing rows: ${error.message}`);
    logged = true;
  };
  return {
    record(entry) {
      // A question that nobody waits for may outlive the app's last request, and has only the shutdown to report.
      if (!ledger.closed) ledger.write('recordJournal', entry).then(onWritten, onLost);
    },
  };
}
