import type { LiveEvent, Topic } from '../contract/live';

const BATCH_MS = 250;

/** Tells open screens and the tray what changed. It does nothing while nobody listens. */
export class LiveEvents {
  private readonly listeners = new Set<(event: LiveEvent) => void>();
  /** Topics announced a moment ago, and whether they have changed again since. */
  private readonly cooling = new Map<Topic, boolean>();

  subscribe(listener: (event: LiveEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  publish(event: LiveEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  /** The first change is announced at once; a burst then makes one event per batch. */
  changed(topic: Topic): void {
    if (this.listeners.size === 0) return;
    const announcedJustNow = this.cooling.has(topic);
    this.cooling.set(topic, announcedJustNow);
    if (announcedJustNow) return;
    setImmediate(() => this.publish({ type: 'changed', topic }));
    setTimeout(() => {
      const changedAgain = this.cooling.get(topic);
      this.cooling.delete(topic);
      if (changedAgain) this.changed(topic);
    }, BATCH_MS).unref();
  }
}
