import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NO_COUNTS } from '../contract/counts';
import { NONE, outcomeOf } from '../contract/usage';
import { sampleAttempt, sampleRow } from '../testing/sample-rows';
import { sampleTraffic } from '../testing/sample-traffic';
import { appendBatch } from './append';
import { Batch } from './batch';
import { openForWriting } from './connection';
import { pruneRequests } from './prune';
import { requests } from './request-reads';
import { spendSince } from './spend';
import { breakdown, heatmap, series, speeds, totals } from './usage-reads';

const now_ms = Date.parse('2026-04-20T12:00Z');
const ZONES = ['UTC', 'Europe/Berlin', 'America/St_Johns', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'Pacific/Chatham'];
const COUNTS = [...Object.keys(NO_COUNTS), 'cost_micros'];
const rates = { input: 2, cached_input: null, cache_write: null, output: 10 };

function append(db, rows) {
  const batch = new Batch();
  for (const row of rows) batch.add(row);
  appendBatch(db, batch.content);
}

/** Out of order and in batches large and small, so that each rollup is added to many times, and some stay open. */
function ledgerOf(rows) {
  const db = openForWriting(null);
  for (const [turn, size] of [500, 20, 3].entries()) {
    const dealt = rows.filter((_, index) => index % 3 === turn);
    while (dealt.length > 0) append(db, dealt.splice(0, size));
  }
  return db;
}

const sum = (items, key) => items.reduce((total, item) => total + (item[key] ?? 0), 0);
const rows = [...sampleTraffic({ count: 1500, days: 60, end_ms: now_ms })];
const db = ledgerOf(rows);
const dates = Object.fromEntries(
  ZONES.map((timeZone) => {
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone });
    return [timeZone, new Map(rows.map((row) => [row, format.format(row.ts_ms)]))];
  }),
);

/** The plain way: every row is looked at. */
function scan({ from, to, tz, backend, model, user, client, outcome }) {
  const is = (wanted, value) => wanted === undefined || wanted === (value ?? NONE);
  const at = (place) => is(backend, place.backend) && is(model, place.backend_model);
  const ofCaller = rows.filter((row) => {
    const date = dates[tz].get(row);
    return (
      date >= from && date <= to && is(user, row.user) && is(client, row.client_kind) && is(outcome, outcomeOf(row))
    );
  });
  return {
    ended: ofCaller.filter(at),
    attempts: ofCaller.flatMap((row) => row.attempts).filter(at),
    listed: ofCaller.filter((row) => at(row) || row.attempts.some(at)).reverse(),
  };
}

const dateIn = (min, max) =>
  fc.integer({ min, max }).map((ago) => new Date(now_ms - ago * 864e5).toISOString().slice(0, 10));
const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const filters = fc.record({
  from: dateIn(20, 62),
  to: dateIn(0, 20),
  tz: fc.constantFrom(...ZONES),
  backend: maybe('deepseek', 'anthropic', 'ollama', NONE),
  model: maybe(undefined, 'deepseek-flash', 'claude-sonnet-4-6'),
  user: maybe(undefined, 'local', 'ci'),
  client: maybe(undefined, 'opencode'),
  outcome: maybe(undefined, 'ok', 'error'),
});
const forAnyFilter = (check) => fc.assert(fc.property(filters, check), { seed: 7, numRuns: 40 });

describe('for any filter and zone', () => {
  test('totals, series and breakdowns equal the rows', () => {
    forAnyFilter((filter) => {
      const query = { ...filter, now_ms };
      const { ended, attempts } = scan(filter);
      for (const parts of [[totals(db, query)], series(db, query).data, ...Object.values(breakdown(db, query))]) {
        expect(COUNTS.map((key) => sum(parts, key))).toEqual(COUNTS.map((key) => sum(attempts, key)));
        expect(['requests', 'errors', 'refused', 'failed_attempts'].map((key) => sum(parts, key))).toEqual([
          ended.length,
          ended.filter((row) => row.finish_reason === 'error').length,
          ended.filter((row) => row.finish_reason === 'refused').length,
          attempts.filter((attempt) => attempt.outcome === 'failed').length,
        ]);
      }
      expect(sum(speeds(db, query).ttft_ms.bins, 'count')).toBe(ended.filter((row) => row.ttft_ms !== null).length);
    });
  });

  test('pages list each matching request once, newest first', () => {
    forAnyFilter((filter) => {
      const pages = [requests(db, { ...filter, now_ms, limit: 37 })];
      while (pages.at(-1).next) pages.push(requests(db, { ...filter, now_ms, limit: 37, cursor: pages.at(-1).next }));
      const ids = (list) => list.map((row) => row.request_id).join();
      expect(ids(pages.flatMap((page) => page.data))).toBe(ids(scan(filter).listed));
      expect(pages.slice(0, -1).filter((page) => page.data.length !== 37)).toEqual([]);
    });
  });
});

test.each(ZONES)('each day of the heatmap holds the rows of that day in %s', (tz) => {
  const { data } = heatmap(db, { tz, now_ms });
  const expected = data.map(({ date }) => {
    const ofDay = rows.filter((row) => dates[tz].get(row) === date);
    return `${date} ${ofDay.length} ${sum(ofDay, 'cost_micros')}`;
  });
  expect(data.map((day) => `${day.date} ${day.requests} ${day.cost_micros ?? 0}`)).toEqual(expected);
  expect([data.length, sum(data, 'requests')]).toEqual([365, rows.length]);
});

test('pruning takes the old rows in steps, and changes no total and no budget', () => {
  const pruned = ledgerOf(rows);
  const query = { now_ms, tz: 'Europe/Berlin' };
  const figures = (from) =>
    [totals, breakdown, heatmap].map((read) => read(from, query)).concat(spendSince(from, 0, Infinity, []));
  let steps = 1;
  while (pruneRequests(pruned, { now_ms, days: 10 })) steps++;

  const kept = rows.filter((row) => row.ts_ms >= now_ms - 10 * 864e5).reverse();
  expect(steps).toBe(3);
  expect(requests(pruned, { now_ms, limit: 5000 }).data).toEqual(kept);
  expect(pruned.prepare('SELECT count(DISTINCT request) FROM slice_requests').pluck().get()).toBe(kept.length);
  expect(figures(pruned)).toEqual(figures(db));
});

test('a quarter that has ended closes a little with each commit, and counts in full all the while', () => {
  const callers = Array.from({ length: 6 }, (_, user) => sampleRow({ ts_ms: now_ms - 1, user: `u${user}` }));
  const ledger = openForWriting(null);
  append(ledger, callers);
  const steps = Array.from({ length: 4 }, () => {
    append(ledger, [sampleRow({ ts_ms: now_ms })]);
    const open = ledger.prepare('SELECT count(*) FROM rollups WHERE span = 0').pluck().get();
    return [open, totals(ledger, { now_ms }).requests, sum(breakdown(ledger, { now_ms }).user, 'requests')];
  });
  expect(steps).toEqual([
    [5, 7, 7],
    [3, 8, 8],
    [1, 9, 9],
    [1, 10, 10],
  ]);
});

test('cost stays with the backend that incurred it, and the request with the one that ended it', () => {
  const attempts = [
    sampleAttempt({ backend: 'cloud', rates, outcome: 'failed' }),
    sampleAttempt({ backend: 'box', purpose: 'fallback', prompt_tokens: 90, completion_tokens: 5 }),
  ];
  expect(breakdown(ledgerOf([sampleRow({ attempts, ts_ms: now_ms })]), { now_ms }).backend).toMatchObject([
    { value: 'cloud', requests: 0, failed_attempts: 1, total_tokens: 120, cost_micros: 400, unpriced: 0 },
    { value: 'box', requests: 1, errors: 0, total_tokens: 95, cost_micros: null, unpriced: 1 },
  ]);
});

test.each([
  ['free', { rates: { ...rates, input: 0, output: 0 } }, { cost_micros: 0, unpriced: 0, cached_tokens: null }],
  ['unpriced', {}, { cost_micros: null, unpriced: 1, unmeasured: 0, total_tokens: 120, cache_hit_rate: null }],
  ['unmeasured', { ...NO_COUNTS, rates }, { cost_micros: null, total_tokens: null, unmeasured: 1, unpriced: 0 }],
  ['turned away', { ...NO_COUNTS, outcome: 'failed', produced_output: false }, { cost_micros: 0, unmeasured: 0 }],
  ['token count', { ...NO_COUNTS, endpoint: 'count_tokens' }, { total_tokens: 0, unmeasured: 0 }],
  ['extra reasoning', { extra_output_tokens: 30, rates }, { total_tokens: 150, cost_micros: 700 }],
])('totals tell apart: %s', (_, attempt, expected) => {
  const one = ledgerOf([sampleRow({ ts_ms: now_ms, attempts: [sampleAttempt(attempt)] })]);
  expect(totals(one, { now_ms })).toMatchObject({ requests: 1, ...expected });
});

test('a backend that says nothing of its cache does not lower the hit rate', () => {
  const both = [80, null].map((cached_tokens) =>
    sampleRow({ ts_ms: now_ms, attempts: [sampleAttempt({ cached_tokens })] }),
  );
  expect(totals(ledgerOf(both), { now_ms }).cache_hit_rate).toBe(0.8);
});

test('the requests view gives the fields as columns', () => {
  const row = rows.find(({ cost_micros }) => cost_micros);
  const { notes, attempts, ...plain } = row;
  const flags = { stream: 1, thinking: 0, partial: 0, conductor_acted: 0 };
  expect(db.prepare('SELECT * FROM requests WHERE request_id = ?').get(row.request_id)).toMatchObject({
    ...plain,
    ...flags,
  });
});
