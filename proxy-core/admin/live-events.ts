import type { LiveEvent, Topic } from '../contract/live';

const SHORTEST_PAUSE_MS = 250;
/** Traffic changes these without end, and each event costs every listener its reads and a redraw. */
const LONGEST_PAUSE_MS: Partial<Record<Topic, number>> = { running: 1000, usage: 2000, journal: 2000 };

/** What follows each event. */
interface Pause {
  ms: number;
  changedMeanwhile: boolean;
  endedAt?: number;
}

/** Tells open screens and the tray what changed. It does nothing while nobody listens. */
export class LiveEvents {
  private readonly listeners = new Set<(event: LiveEvent) => void>();
  private readonly pauses = new Map<Topic, Pause>();

  subscribe(listener: (event: LiveEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  publish(event: LiveEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  /** The first change is announced at once. While changes keep coming, the pause between events doubles. */
  changed(topic: Topic): void {
    if (this.listeners.size === 0) return;
    const last = this.pauses.get(topic);
    if (last && last.endedAt === undefined) {
      last.changedMeanwhile = true;
      return;
    }
    const longest = LONGEST_PAUSE_MS[topic] ?? SHORTEST_PAUSE_MS;
    const keepsComing = last?.endedAt !== undefined && performance.now() - last.endedAt < longest;
    this.announce(topic, keepsComing ? Math.min(last.ms * 2, longest) : SHORTEST_PAUSE_MS);
  }

  private announce(topic: Topic, pauseMs: number): void {
    const pause: Pause = { ms: pauseMs, changedMeanwhile: false };
    this.pauses.set(topic, pause);
    setImmediate(() => this.publish({ type: 'changed', topic }));
    setTimeout(() => {
      pause.endedAt = performance.now();
      if (pause.changedMeanwhile) this.changed(topic);
    }, pauseMs).unref();
  }
}
