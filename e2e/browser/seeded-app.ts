import { join } from 'node:path';
import type { LedgerRow } from '../../proxy-core/contract/ledger';
import { seedLedger } from '../../proxy-core/testing/sample-rows';
import type { ServedApp } from './served-app';

/** Gives the app a history. */
export async function restartWith(app: ServedApp, rows: Iterable<LedgerRow>): Promise<void> {
  await app.stop();
  seedLedger(join(app.dataDir, 'ledger.db'), rows);
  await app.start();
}
