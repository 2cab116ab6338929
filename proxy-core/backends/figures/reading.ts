export interface Pace {
  everyMs: number;
  /** An older value is not shown. */
  keepMs: number;
  /** The pause after the first failure in a row, after the second, and so on. */
  backOffMs?: readonly number[];
}

const BACK_OFF_MS = [30_000, 60_000, 120_000];

/** A value that is read again only when someone asks and it is due. It has no timer, so unwatched it does nothing. */
export class Reading<Value> {
  /** Why the last read failed. */
  error: Error | undefined;
  private latest: { value: Value; at: number } | undefined;
  private dueAt = 0;
  private failures = 0;

  constructor(
    private readonly read: () => Promise<Value>,
    private readonly pace: Pace,
  ) {}

  get value(): Value | undefined {
    return this.latest && performance.now() - this.latest.at <= this.pace.keepMs ? this.latest.value : undefined;
  }

  /** Resolves when the read that it started has ended, and at once if none was due. Never rejects. */
  async refresh(): Promise<void> {
    const { everyMs, backOffMs = BACK_OFF_MS } = this.pace;
    const startedAt = performance.now();
    if (startedAt < this.dueAt) return;
    this.dueAt = Number.POSITIVE_INFINITY;
    try {
      this.latest = { value: await this.read(), at: performance.now() };
      this.error = undefined;
      this.failures = 0;
      this.dueAt = startedAt + everyMs;
    } catch (error) {
      this.latest = undefined;
      this.error = error as Error;
      this.dueAt = performance.now() + (backOffMs[this.failures++] ?? backOffMs.at(-1) ?? everyMs);
    }
  }
}
