import type { Spend } from '../contract/ledger';
import type { Database } from '../storage/sqlite';
import type { Share } from './batch';
import { historyOf, Rollups } from './rollups';
import { quarterOf } from './spans';

/** What is stored, and what still waits to be: a ledger that cannot be written must not open a budget again. */
export function spendSince(db: Database, since_ms: number, until_ms: number, waiting: Share[]): Spend {
  const history = historyOf(db);
  // Rows that a wrong clock dated ahead would otherwise count against every period until then.
  const to_ms = Math.min(history?.to_ms ?? since_ms, until_ms);
  const stored = to_ms > since_ms ? new Rollups(db, {}).bySlice({ from_ms: since_ms, to_ms }) : [];
  const parts = [
    ...stored,
    ...waiting.filter(({ quarter }) => quarter >= quarterOf(since_ms) && quarter < quarterOf(until_ms)),
  ];
  const sumBy = (key: 'client_id' | 'backend') => {
    const sums = new Map<string, number>();
    for (const { slice, tally } of parts) {
      if (tally.budget_micros) sums.set(slice[key], (sums.get(slice[key]) ?? 0) + tally.budget_micros);
    }
    return Object.fromEntries(sums);
  };
  return { by_client_id: sumBy('client_id'), by_backend: sumBy('backend') };
}
