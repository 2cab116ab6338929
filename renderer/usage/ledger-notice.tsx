import { plural } from '../../proxy-core/contract/format';
import type { LedgerHealth } from '../../proxy-core/contract/usage';
import { useApi } from '../api/queries';
import { Notice } from '../ui/notice';

/** Says so when the figures on screen are not the whole story. */
export function LedgerNotice() {
  const health = useApi<LedgerHealth>('usage', '/v1/usage/storage', { refetchInterval: 5000 }).data;
  if (!health) return null;
  return (
    <>
      {health.trouble && (
        <Notice tone="warn" title="The ledger cannot be written">
          The cause: {health.trouble}. The relay goes on, and {plural(health.waiting_rows, 'request')} will be added
          once it is mended.
        </Notice>
      )}
      {health.dropped_rows > 0 && (
        <Notice tone="bad" title={`${plural(health.dropped_rows, 'request')} could not be recorded`}>
          Totals are too low by that much.
        </Notice>
      )}
      {health.last_crash && (
        <Notice tone="warn" title="The ledger crashed and was restarted">
          The cause: {health.last_crash}
        </Notice>
      )}
      {health.in_memory && <Notice>The ledger is switched off, so these figures last only until the app quits.</Notice>}
    </>
  );
}
