const WAIT_MS = 600_000;
const MOST_WAITING = 10_000;

/** Items that wait for a partner, each found by any of its keys. The oldest leave when time or room runs out. */
export class WaitingRoom<Item> {
  private readonly entries = new Map<Item, { keys: string[]; untilMs: number }>();
  private readonly byKey = new Map<string, Set<Item>>();

  add(item: Item, keys: string[]): void {
    this.entries.set(item, { keys, untilMs: Date.now() + WAIT_MS });
    for (const key of keys) this.byKey.set(key, (this.byKey.get(key) ?? new Set<Item>()).add(item));
    this.evict();
  }

  has(item: Item): boolean {
    return this.entries.has(item);
  }

  /** Oldest first, within each key. */
  *under(keys: string[]): Generator<Item> {
    for (const key of keys) yield* this.byKey.get(key) ?? [];
  }

  remove(item: Item): void {
    for (const key of this.entries.get(item)?.keys ?? []) {
      const items = this.byKey.get(key);
      items?.delete(item);
      if (items?.size === 0) this.byKey.delete(key);
    }
    this.entries.delete(item);
  }

  evict(): void {
    const now = Date.now();
    for (const [item, { untilMs }] of this.entries) {
      if (untilMs > now && this.entries.size <= MOST_WAITING) return;
      this.remove(item);
    }
  }
}
