import type { Database } from '../storage/sqlite';
import { appendBatch } from './append';
import { exportChunk } from './export';
import { reviseRequests } from './join';
import {
  confusion,
  hiddenTexts,
  journal,
  journalRow,
  journalSessions,
  journalTotals,
  verdictTallies,
} from './journal-reads';
import { eraseJournalTexts, labelJournal, pruneJournal, recordJournal } from './journal-writes';
import { pruneRequests } from './prune';
import { request, requests } from './request-reads';
import { breakdown, facets, heatmap, series, speeds, totals } from './usage-reads';

// All that the ledger's threads can do. Each operation is a plain function of the database and one argument,
// and both the argument and the result cross between threads.

/** Each runs on the reader thread, in one snapshot. */
export const READS = {
  requests,
  request,
  exportChunk,
  totals,
  series,
  breakdown,
  speeds,
  heatmap,
  facets,
  journal,
  journalRow,
  journalTotals,
  verdictTallies,
  confusion,
  journalSessions,
  hiddenTexts,
};

/** Each runs on the writer thread, whole or not at all. */
export const WRITES = { appendBatch, reviseRequests, prune, recordJournal, labelJournal, eraseJournalTexts };

/** One short step of retention; true when there is more to do. */
function prune(db: Database, retention: { now_ms: number; days: number }): boolean {
  return [pruneRequests(db, retention), pruneJournal(db, retention.now_ms)].includes(true);
}

export type Reads = typeof READS;
export type Writes = typeof WRITES;
export type ArgumentOf<Operation extends (db: Database, argument: never) => unknown> = Parameters<Operation>[1];

export interface Job<Name> {
  name: Name;
  argument: unknown;
}

export function runJob<Name extends string>(
  operations: Record<Name, (db: Database, argument: never) => unknown>,
  db: Database,
  { name, argument }: Job<Name>,
): unknown {
  return db.transaction(() => operations[name](db, argument as never))();
}
