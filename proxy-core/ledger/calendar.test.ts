import { expect, test } from 'vitest';
import { Calendar, dateOfDay, dayOfDate } from './calendar';
import { stepsOf, timeframeOf } from './timeframe';

const iso = (ms) => new Date(ms).toISOString().slice(0, 16);

test.each([
  ['Europe/Berlin', '2026-03-29', '2026-03-28T23:00', 23],
  ['Europe/Berlin', '2026-10-25', '2026-10-24T22:00', 25],
  ['Asia/Kathmandu', '2026-06-01', '2026-05-31T18:15', 24],
  ['Australia/Lord_Howe', '2026-10-04', '2026-10-03T13:30', 23.5],
  ['Pacific/Chatham', '2026-04-05', '2026-04-04T10:15', 25],
  ['America/St_Johns', '2026-11-01', '2026-11-01T02:30', 25],
  // Midnight is skipped in the first and comes twice in the second.
  ['America/Santiago', '2024-09-08', '2024-09-08T04:00', 23],
  ['America/Havana', '2024-11-03', '2024-11-03T04:00', 25],
  ['America/Santiago', '2024-04-06', '2024-04-06T03:00', 25],
])('in %s, %s starts at %s UTC and has %d hours', (zone, date, start, hours) => {
  const calendar = new Calendar(zone);
  const day = dayOfDate(date);
  expect(iso(calendar.startOf(day))).toBe(start);
  expect((calendar.startOf(day + 1) - calendar.startOf(day)) / 3_600_000).toBe(hours);
  expect(dateOfDay(calendar.dayAt(calendar.startOf(day)))).toBe(date);
  expect(calendar.dayAt(calendar.startOf(day) - 1)).toBe(day - 1);
});

const now_ms = Date.parse('2026-03-30T07:20Z');
const frame = (filter) => timeframeOf({ now_ms, tz: 'Europe/Berlin', ...filter }, null);

test('a range ends with today, and is compared with as much of the one before', () => {
  const { from_ms, to_ms, previous } = frame({ range: '7d' });
  expect([from_ms, to_ms].map(iso)).toEqual(['2026-03-23T23:00', '2026-03-30T22:00']);
  // 09:30 on the clock, as it is now, although the clocks have changed since.
  expect([previous.from_ms, previous.to_ms].map(iso)).toEqual(['2026-03-16T23:00', '2026-03-23T08:30']);
});

test('the last 24 hours are whole local hours, also in a zone at a quarter to', () => {
  const { periods } = stepsOf(frame({ range: '24h', tz: 'Asia/Kathmandu' }));
  expect(periods).toHaveLength(24);
  expect(iso(periods[23].from_ms)).toBe('2026-03-30T07:15');
});

test('dates beat the range, and a short day has fewer hourly steps', () => {
  expect(stepsOf(frame({ range: 'year', from: '2026-03-29', to: '2026-03-29' })).periods).toHaveLength(23);
});

test('weeks start on Monday and months on the first', () => {
  const weeks = stepsOf(frame({ from: '2026-01-01' }));
  const months = stepsOf(frame({ range: 'year' }));
  expect([weeks.step, iso(weeks.periods[1].from_ms)]).toEqual(['week', '2026-01-04T23:00']);
  expect([months.step, iso(months.periods[1].from_ms)]).toEqual(['month', '2025-03-31T22:00']);
});
