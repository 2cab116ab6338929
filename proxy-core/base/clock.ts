const NEVER = Number.POSITIVE_INFINITY;

/**
 * Keeps deadlines that are moved often and nearly never come. Each request has several, and a Node timer for each is a
 * measurable part of what the relay adds. So one timer serves them all, and is moved only to ring sooner.
 */
export class Clock {
  private readonly pending: Alarm[] = [];
  private timer: NodeJS.Timeout | undefined;
  private timerRingsAt = NEVER;

  /** `time` is on the clock of `performance.now()`. An alarm does not keep the process alive. */
  set(alarm: Alarm, time: number): void {
    alarm.dueAt = time;
    if (!alarm.isSet) alarm.place = this.pending.push(alarm) - 1;
    this.wakeBy(time);
  }

  clear(alarm: Alarm): void {
    if (!alarm.isSet) return;
    const last = this.pending.pop();
    if (last && last !== alarm) {
      this.pending[alarm.place] = last;
      last.place = alarm.place;
    }
    alarm.place = -1;
  }

  private wakeBy(time: number): void {
    if (time >= this.timerRingsAt) return;
    clearTimeout(this.timer);
    this.timerRingsAt = time;
    const waitMs = Math.max(1, Math.ceil(time - performance.now()));
    // After a sleep, timers ring before the bytes that came meanwhile are read.
    this.timer = setTimeout(() => setImmediate(() => this.ringDue()), waitMs).unref();
  }

  private ringDue(): void {
    const now = performance.now();
    this.timerRingsAt = NEVER;
    for (const alarm of this.pending.filter(({ dueAt }) => dueAt <= now).sort((a, b) => a.dueAt - b.dueAt)) {
      // One that rang before it may have moved or cleared it.
      if (!alarm.isSet || alarm.dueAt > now) continue;
      this.clear(alarm);
      alarm.ring();
    }
    this.wakeBy(this.pending.reduce((soonest, { dueAt }) => Math.min(soonest, dueAt), NEVER));
  }
}

export class Alarm {
  dueAt = NEVER;
  /** Among its clock's pending alarms. */
  place = -1;

  constructor(readonly ring: () => void) {}

  get isSet(): boolean {
    return this.place !== -1;
  }
}
