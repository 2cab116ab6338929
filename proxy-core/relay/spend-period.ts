import type { Budget } from '../contract/config';
import type { LedgerSink } from '../contract/ledger';

/** What each key and backend has spent in one local day or month. */
export class SpendPeriod {
  readonly startMs: number;
  readonly endMs: number;
  /** Resolves once the ledger's earlier spending has been added, or could not be. */
  loaded: Promise<void>;
  private unread = false;
  private readonly micros = new Map<string, number>();

  constructor(
    period: Budget['period'],
    private readonly ledger: LedgerSink,
  ) {
    const now = new Date();
    const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
    this.startMs = new Date(year, month, period === 'day' ? day : 1).getTime();
    this.endMs = (period === 'day' ? new Date(year, month, day + 1) : new Date(year, month + 1, 1)).getTime();
    this.loaded = this.load();
  }

  /** Adds what the ledger knows beyond what was counted here. */
  reload(): void {
    this.loaded = this.loaded.then(() => this.load());
  }

  holds(ms: number): boolean {
    return ms >= this.startMs && ms < this.endMs;
  }

  /** An account is a key's `client_id` or a backend's id; the colon in the first keeps them apart. */
  spent(account: string): number {
    if (this.unread) {
      this.unread = false;
      this.reload();
    }
    return this.micros.get(account) ?? 0;
  }

  add(account: string, micros: number): void {
    this.micros.set(account, (this.micros.get(account) ?? 0) + micros);
  }

  private async load(): Promise<void> {
    const counted = new Map(this.micros);
    try {
      const { by_client_id, by_backend } = await this.ledger.spendSince(this.startMs, this.endMs);
      for (const [account, micros] of Object.entries({ ...by_client_id, ...by_backend })) {
        this.add(account, Math.max(0, micros - (counted.get(account) ?? 0)));
      }
    } catch {
      // The ledger's own trouble is shown. It is asked again when a budget is next looked at.
      this.unread = true;
    }
  }
}
