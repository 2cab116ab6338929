import { sha256 } from '../base/sha256';
import type { JournalEntry, LabelChange } from '../contract/journal';
import { JOURNAL_DAYS } from '../contract/ledger';
import type { Database } from '../storage/sqlite';
import { DAY_MS } from './calendar';
import { FLAG_COLUMNS, JSON_COLUMNS, PLAIN_COLUMNS } from './journal-schema';
import { statement } from './statements';

const ROWS_PER_STEP = 500;
const ROWS_KEPT_IN_MEMORY = 10_000;

const COLUMNS = [...PLAIN_COLUMNS, ...FLAG_COLUMNS, ...JSON_COLUMNS, 'excerpt_id', 'hidden_text_id'].map(
  (column) => `"${column}"`,
);
const UPSERT = `
  INSERT INTO conductor_events (key, ${COLUMNS.join()}) VALUES (?, ${COLUMNS.map(() => '?').join()})
  ON CONFLICT (key) DO UPDATE SET ${COLUMNS.map((column) => `${column} = coalesce(excluded.${column}, ${column})`).join()}`;

export function recordJournal(db: Database, entry: JournalEntry): void {
  const fields: Record<string, unknown> = { ...entry };
  const stored = (columns: string[], store: (value: unknown) => unknown) =>
    columns.map((column) => (fields[column] === undefined || fields[column] === null ? null : store(fields[column])));
  statement(db, UPSERT).run(
    entry.key,
    ...stored(PLAIN_COLUMNS, (value) => value),
    ...stored(FLAG_COLUMNS, Number),
    ...stored(JSON_COLUMNS, JSON.stringify),
    ...[entry.excerpt, entry.hidden_text].map((text) => (text ? keepText(db, text, entry.ts_ms) : null)),
  );
}

function keepText(db: Database, text: string, ts_ms: number): string {
  const id = sha256(text).slice(0, 24);
  const sql =
    'INSERT INTO conductor_texts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET ts_ms = max(ts_ms, excluded.ts_ms)';
  statement(db, sql).run(id, ts_ms, text);
  return id;
}

export function labelJournal(
  db: Database,
  { id, label, note, class_id, now_ms }: LabelChange & { id: number; now_ms: number },
): void {
  const values =
    label === 'clear'
      ? [null, null, null, null]
      : [label, note || null, (label === 'wrong' && class_id) || null, now_ms];
  const sql = 'UPDATE conductor_events SET label = ?, label_note = ?, label_class = ?, labelled_at = ? WHERE id = ?';
  statement(db, sql).run(...values, id);
}

/** Rows and their labels stay. Returns how many texts there were. */
export function eraseJournalTexts(db: Database, _: null): number {
  statement(
    db,
    `UPDATE conductor_events SET excerpt_id = NULL, hidden_text_id = NULL
     WHERE coalesce(excerpt_id, hidden_text_id) IS NOT NULL`,
  ).run();
  return deleteTexts(db, 'true');
}

/** One short step of retention; true when there is more to do. */
export function pruneJournal(db: Database, now_ms: number): boolean {
  const newest = 'SELECT ts_ms FROM conductor_events ORDER BY ts_ms DESC LIMIT 1 OFFSET ?';
  const crowdedOut = db.memory
    ? statement<number>(db, newest)
        .pluck()
        .get(ROWS_KEPT_IN_MEMORY - 1)
    : undefined;
  const expiry = Math.max(now_ms - JOURNAL_DAYS * DAY_MS, crowdedOut ?? 0);
  const expired = (table: string) => `rowid IN (SELECT rowid FROM ${table} WHERE ts_ms < ? LIMIT ${ROWS_PER_STEP})`;
  const rows = statement(db, `DELETE FROM conductor_events WHERE ${expired('conductor_events')}`).run(expiry).changes;
  return Math.max(rows, deleteTexts(db, expired('conductor_texts'), expiry)) === ROWS_PER_STEP;
}

/** Overwrites them in the file too, where SQLite would only mark their pages as free. */
function deleteTexts(db: Database, condition: string, ...values: unknown[]): number {
  db.pragma('secure_delete = ON');
  try {
    return statement(db, `DELETE FROM conductor_texts WHERE ${condition}`).run(...values).changes;
  } finally {
    db.pragma('secure_delete = OFF');
  }
}
