import { readStartup } from '../config/startup';
import { StartError, type StartFlags } from '../contract/start';
import type { UsageFilter } from '../contract/usage';
import { usageFilterSchema } from '../contract/usage-filter';
import { openWithoutOwner } from '../ledger/connection';
import { breakdown, totals } from '../ledger/usage-reads';
import { using } from '../storage/sqlite';

/** Reads the ledger's file, and answers as the API would. */
export function readLedger(flags: StartFlags, given: UsageFilter) {
  const { data: filter, error } = usageFilterSchema.safeParse(given);
  if (error) throw new StartError(`--${error.issues[0]?.path.join()}: ${error.issues[0]?.message}.`);
  const { ledgerPath } = readStartup(flags, process.env);
  if (ledgerPath === null) throw new StartError('The ledger is switched off, so no usage is kept on disk.');
  const query = { ...filter, now_ms: Date.now() };
  return using(openWithoutOwner(ledgerPath), (db) => ({ ...totals(db, query), breakdown: breakdown(db, query) }));
}
