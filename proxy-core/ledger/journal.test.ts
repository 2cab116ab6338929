import { expect, test } from 'vitest';
import { DAY_MS } from './calendar';
import { openForWriting } from './connection';
import { journal, journalRow, journalSessions, journalTotals } from './journal-reads';
import { labelJournal, recordJournal } from './journal-writes';
import { WRITES } from './operations';

const NOW = 100 * DAY_MS;
const entry = (key, daysAgo, more) => ({
  key,
  ts_ms: NOW - daysAgo * DAY_MS,
  kind: 'monitor',
  decision: 'GIVE_UP',
  ...more,
});

test('rows and texts go after 30 days, but not a text that a newer row shares', () => {
  const db = openForWriting(null);
  for (let at = 0; at < 600; at++)
    recordJournal(db, entry(`old${at}`, 31, { excerpt: `old ${at}`, hidden_text: 'Go on' }));
  recordJournal(db, entry('new', 29, { hidden_text: 'Go on' }));
  while (WRITES.prune(db, { now_ms: NOW, days: 400 }));

  expect(journal(db, { limit: 10 }).data).toMatchObject([{ id: 601 }]);
  expect(db.prepare('SELECT text FROM conductor_texts').pluck().all()).toEqual(['Go on']);
});

test('a row that is amended keeps its place, its label and its texts', () => {
  const db = openForWriting(null);
  recordJournal(db, entry('a', 0, { excerpt: 'loop' }));
  labelJournal(db, { id: 1, label: 'right', note: '', now_ms: NOW });
  recordJournal(db, entry('a', 0, { outcome: 'rescued' }));
  expect(journalRow(db, 1)).toMatchObject({ outcome: 'rescued', label: 'right', excerpt: 'loop' });
  expect(journal(db, { limit: 10 }).data).toHaveLength(1);
});

test('sessions are listed by their last turn, each with all of its rows', () => {
  const db = openForWriting(null);
  for (const [at, session_key] of [...'abcacba'].entries())
    recordJournal(db, entry(`turn${at}`, 7 - at, { kind: 'route', session_key }));
  recordJournal(db, entry('verdict', 0, { session_key: 'c', guard: 'empty-turn' }));
  expect(journalSessions(db, 2)).toMatchObject([
    { session_key: 'a', turns: 3, first_ms: NOW - 7 * DAY_MS },
    { session_key: 'b', turns: 2, findings: 0 },
  ]);
  expect(journalSessions(db, 9)[2]).toMatchObject({ session_key: 'c', turns: 2, findings: 1, last_ms: NOW });
});

test('the cost of second requests is by group over the period, and unknown is not zero', () => {
  const db = openForWriting(null);
  const second = (key, daysAgo, feature, cost_micros) => {
    const extra_request = { outcome: 'ok', cost_micros, usage: { prompt_tokens: 50, completion_tokens: 5 } };
    recordJournal(db, entry(key, daysAgo, { backend: 'box', model: 'm', feature, detail: { extra_request } }));
  };
  second('a', 2, 'e1', 1000);
  second('b', 0, 'e1', 120);
  second('c', 0, 'e1', null);
  second('d', 0, 'tools', null);
  expect(journalTotals(db, NOW - DAY_MS).costs).toMatchObject([
    { feature: 'e1', extra_requests: 2, extra_tokens: 110, extra_cost_micros: 120, extra_uncosted: 1 },
    { feature: 'tools', extra_requests: 1, extra_cost_micros: null },
  ]);
});
