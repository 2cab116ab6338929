import type { Budget } from '../contract/config';
import type { LedgerSink } from '../contract/ledger';

/** What each key and backend has spent in one local day or month. */
export class SpendPeriod {
  readonly startMs: number;
  readonly endMs: number;
  /** Resolves once the ledger's earlier spending has been added. */
  readonly loaded: Promise<void>;
  private readonly micros = new Map<string, number>();

  constructor(period: Budget['period'], ledger: LedgerSink) {
    const now = new Date();
    const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
    this.startMs = new Date(year, month, period === 'day' ? day : 1).getTime();
    this.endMs = (period === 'day' ? new Date(year, month, day + 1) : new Date(year, month + 1, 1)).getTime();
    this.loaded = ledger.spendSince(this.startMs).then(
      ({ by_client_id, by_backend }) => {
        for (const [account, micros] of Object.entries({ ...by_client_id, ...by_backend })) this.add(account, micros);
      },
      (error: Error) => console.error(`Earlier spending could not be read for budgets: ${error.message}`),
    );
  }

  holds(ms: number): boolean {
    return ms >= this.startMs && ms < this.endMs;
  }

  /** An account is a key's `client_id` or a backend's id; the colon in the first keeps them apart. */
  spent(account: string): number {
    return this.micros.get(account) ?? 0;
  }

  add(account: string, micros: number): void {
    this.micros.set(account, this.spent(account) + micros);
  }
}
