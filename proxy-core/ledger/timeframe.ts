import type { Period, Step, UsageFilter } from '../contract/usage';
import { Calendar, DAY_MS, type Day, dayOfDate, monthStart, nextMonday } from './calendar';
import { QUARTER_MS, quarterOf } from './spans';

const HOUR_MS = 3_600_000;
const DAYS_IN_RANGE = { today: 1, '7d': 7, '30d': 30, year: 365 };

/** A filter, and the moment that its range counts back from. */
export interface UsageQuery extends UsageFilter {
  now_ms: number;
}

export interface Timeframe extends Period {
  calendar: Calendar;
  /** The stretch before this one, cut where this one stands now, so that a morning is compared with a morning. */
  previous: Period | null;
}

/** Turns a range or a pair of dates into instants. `history` spans all that was ever recorded. */
export function timeframeOf(query: UsageQuery, history: Period | null): Timeframe {
  const { now_ms, from, to } = query;
  const range = from || to ? 'all' : (query.range ?? 'all');
  const calendar = new Calendar(query.tz);
  const today = calendar.dayAt(now_ms);
  const withPrevious = (from_ms: number, to_ms: number, previousFrom: number): Timeframe => {
    const toGo = Math.max(0, to_ms - (quarterOf(now_ms) + 1) * QUARTER_MS);
    return { calendar, from_ms, to_ms, previous: { from_ms: previousFrom, to_ms: from_ms - toGo } };
  };
  const ofDays = (first: Day, end: Day) =>
    withPrevious(calendar.startOf(first), calendar.startOf(end), calendar.startOf(first - (end - first)));

  if (range === '24h') {
    const endOfHour = now_ms - ((now_ms - calendar.startOf(today)) % HOUR_MS) + HOUR_MS;
    return withPrevious(endOfHour - DAY_MS, endOfHour, endOfHour - 2 * DAY_MS);
  }
  if (range !== 'all') return ofDays(today + 1 - DAYS_IN_RANGE[range], today + 1);

  const last = to ? dayOfDate(to) : Math.max(today, calendar.dayAt((history?.to_ms ?? now_ms) - 1));
  if (from) return ofDays(dayOfDate(from), Math.max(dayOfDate(from), last) + 1);
  return { ...ofDays(Math.min(last, calendar.dayAt(history?.from_ms ?? now_ms)), last + 1), previous: null };
}

/** Cuts a timeframe into the bars of a chart. Weeks and months are the calendar's, so the outer ones may be short. */
export function stepsOf({ calendar, from_ms, to_ms }: Timeframe): { step: Step; periods: Period[] } {
  const days = Math.round((to_ms - from_ms) / DAY_MS);
  const step = days <= 2 ? 'hour' : days <= 45 ? 'day' : days <= 140 ? 'week' : 'month';
  const next = {
    hour: (ms: number) => ms + HOUR_MS,
    day: (ms: number) => calendar.startOf(calendar.dayAt(ms) + 1),
    week: (ms: number) => calendar.startOf(nextMonday(calendar.dayAt(ms))),
    month: (ms: number) => calendar.startOf(monthStart(calendar.dayAt(ms), 1)),
  }[step];
  const periods: Period[] = [];
  for (let start = from_ms; start < to_ms; start = next(start)) {
    periods.push({ from_ms: start, to_ms: Math.min(next(start), to_ms) });
  }
  return { step, periods };
}
