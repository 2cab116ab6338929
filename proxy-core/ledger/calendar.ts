export const DAY_MS = 86_400_000;

/** A date, as days since 1 January 1970. */
export type Day = number;

export function dayOfDate(date: string): Day {
  return Date.parse(date) / DAY_MS;
}

export function dateOfDay(day: Day): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** The first day of the month that lies `months` after that of `day`. */
export function monthStart(day: Day, months: number): Day {
  const date = new Date(day * DAY_MS);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months) / DAY_MS;
}

export function nextMonday(day: Day): Day {
  return day + 7 - ((day + 3) % 7);
}

/** The days of one time zone. */
export class Calendar {
  readonly zone: string;
  private readonly offsets: Intl.DateTimeFormat;

  /** Throws a RangeError for a zone that does not exist. */
  constructor(timeZone: string | undefined) {
    this.offsets = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', year: 'numeric' });
    this.zone = timeZone ?? this.offsets.resolvedOptions().timeZone ?? 'UTC';
  }

  dayAt(ms: number): Day {
    return Math.floor((ms + this.offsetAt(ms)) / DAY_MS);
  }

  /** The day's first instant. Where the clocks change at midnight, 00:00 may be missing or come twice. */
  startOf(day: Day): number {
    const midnight = day * DAY_MS;
    const candidates = [midnight - this.offsetAt(midnight - DAY_MS), midnight - this.offsetAt(midnight + DAY_MS)];
    const earlier = Math.min(...candidates);
    const later = Math.max(...candidates);
    return earlier === later || this.dayAt(earlier) === day ? earlier : later;
  }

  private offsetAt(ms: number): number {
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(this.offsets.format(ms)) ?? [];
    return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  }
}
