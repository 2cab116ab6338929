import type { JournalRow, JournalTexts } from '../contract/journal';
import type {
  Confusion,
  GroupCost,
  JournalQuery,
  JournalTotals,
  SessionSummary,
  VerdictTally,
} from '../contract/journal-reports';
import type { Page } from '../contract/ledger';
import type { Database } from '../storage/sqlite';
import { FLAG_COLUMNS, JSON_COLUMNS } from './journal-schema';
import { statement } from './statements';

type Stored = Record<string, unknown>;

const IS_VERDICT = `guard IS NOT NULL AND decision IS NOT 'PROMPT_TAIL_NOTE'`;
/** Nearly all rows are turns, and none of those is a verdict. As a list, this lets the index skip them. */
const IS_NO_TURN = `kind IN ('side', 'monitor', 'question', 'memory', 'library', 'laya')`;
const IS_FINDING = `kind = 'monitor' AND ${IS_VERDICT}`;
const MATCHED = [
  'kind',
  'task',
  'guard',
  'mode',
  'backend',
  'profile',
  'client_kind',
  'session_key',
  'request_id',
] as const;

const extra = (path: string) => `(detail ->> '$.extra_request.${path}')`;
const EXTRA_COST = `
  count(${extra('outcome')}) AS extra_requests,
  sum(${extra('usage.prompt_tokens')} + ${extra('usage.completion_tokens')}
    + coalesce(${extra('usage.extra_output_tokens')}, 0)) AS extra_tokens,
  sum(${extra('cost_micros')}) AS extra_cost_micros,
  count(${extra('outcome')}) - count(${extra('cost_micros')}) AS extra_uncosted`;
const text = (column: string) => `(SELECT text FROM conductor_texts WHERE conductor_texts.id = ${column})`;
const ROW = `*, CASE kind WHEN 'route' THEN ${text('excerpt_id')} END AS digest`;
const TEXTS = `${text('excerpt_id')} AS excerpt, ${text('hidden_text_id')} AS hidden_text`;
const countOf = (condition: string, what = '*') => `count(${what}) FILTER (WHERE ${condition})`;

export function journal(db: Database, query: JournalQuery): Page<JournalRow> {
  const conditions: [sql: string, value: unknown][] = [
    ...MATCHED.map((column): [string, unknown] => [`${column} = ?`, query[column] || undefined]),
    ['id < ?', query.cursor],
    ['+ts_ms >= ?', query.since_ms],
    [`coalesce(label, 'none') = ?`, query.label],
    ['acted = ?', query.acted],
    [`(${IS_VERDICT}) = ?`, query.verdicts],
  ];
  const given = conditions.filter(([, value]) => value !== undefined);
  const where = ['true', ...given.map(([sql]) => sql)].join(' AND ');
  const values = given.map(([, value]) => (typeof value === 'boolean' ? Number(value) : value));
  const sql = `SELECT ${ROW} FROM conductor_events WHERE ${where} ORDER BY id DESC LIMIT ?`;
  const found = statement<Stored>(db, sql).all(...values, query.limit + 1);
  const data = found.slice(0, query.limit).map(toRow<JournalRow>);
  return { data, next: found.length > query.limit ? String(data.at(-1)?.id) : null };
}

export function journalRow(db: Database, id: number): (JournalRow & JournalTexts) | undefined {
  const sql = `SELECT ${ROW}, ${TEXTS} FROM conductor_events WHERE id = ?`;
  const found = statement<Stored>(db, sql).get(id);
  return found && toRow(found);
}

export function verdictTallies(db: Database, since_ms: number): VerdictTally[] {
  const sql = `
    SELECT backend, guard, task, mode, iif(task IS NULL, profile, NULL) AS profile, count(*) AS verdicts, count(DISTINCT request_id) AS requests,
      count(label) AS labelled, ${countOf(`label = 'right'`)} AS "right",
      ${countOf(`outcome = 'rescued'`)} AS rescued, ${countOf(`decision = 'GIVE_UP'`)} AS gave_up,
      total(detail ->> '$.ran_on.ms') FILTER (WHERE label IS NOT 'wrong') AS ran_on_ms, ${EXTRA_COST}
    FROM conductor_events WHERE ${IS_NO_TURN} AND ${IS_VERDICT} AND +ts_ms >= ?
    GROUP BY backend, guard, mode, 5 ORDER BY backend, task, guard, mode DESC`;
  return statement<VerdictTally>(db, sql).all(since_ms);
}

export function journalTotals(db: Database, since_ms: number): { totals: JournalTotals; costs: GroupCost[] } {
  const recentDeeds = `FROM conductor_events WHERE kind IN ('monitor', 'question', 'memory', 'laya') AND ts_ms >= @since_ms`;
  const totals = `
    SELECT * FROM (
      SELECT ${countOf(`+kind IN ('route', 'side')`)} AS turns, count(DISTINCT nullif(session_key, '')) AS sessions
      FROM conductor_events WHERE ts_ms >= @since_ms
    ), (
      SELECT ${countOf(`acted AND ${IS_FINDING}`)} AS acts,
        ${countOf(`outcome = 'rescued'`, 'DISTINCT request_id')} AS rescued,
        ${countOf(`mode = 'shadow' AND ${IS_FINDING}`)} AS shadowed, ${countOf(`decision = 'GIVE_UP'`)} AS gave_up,
        ${countOf(`outcome = 'fault'`)} AS faults, ${EXTRA_COST}
      ${recentDeeds}
    )`;
  const costs = `SELECT backend, model, feature, ${EXTRA_COST} ${recentDeeds}
    GROUP BY backend, model, feature HAVING extra_requests > 0`;
  return {
    // A query of sums always has its one row.
    totals: statement<JournalTotals>(db, totals).get({ since_ms }) as JournalTotals,
    costs: statement<GroupCost>(db, costs).all({ since_ms }),
  };
}

export function confusion(db: Database, since_ms: number): Confusion[] {
  const sql = `
    SELECT rule AS answered, iif(label = 'right', rule, label_class) AS actual, count(*) AS count
    FROM conductor_events WHERE kind = 'question' AND guard = 'class' AND label IS NOT NULL AND ts_ms >= ?
    GROUP BY 1, 2`;
  return statement<Confusion>(db, sql).all(since_ms);
}

/** The sessions with the latest rows. Their names, model and class are those of their last turn. */
export function journalSessions(db: Database, limit: number): SessionSummary[] {
  const sql = `
    SELECT recent.session_key, first_ms, last_ms, turns, notes, findings, client_kind, user, backend, model, class_id FROM (
      SELECT session_key, min(ts_ms) AS first_ms, max(ts_ms) AS last_ms, ${countOf(`kind = 'route'`)} AS turns,
        ${countOf(`injected != '[]' AND acted`)} AS notes, ${countOf(IS_FINDING)} AS findings,
        max(id) FILTER (WHERE kind = 'route') AS last_turn
      FROM conductor_events
      WHERE session_key IN (SELECT DISTINCT session_key FROM conductor_events WHERE kind = 'route' ORDER BY id DESC LIMIT ?)
      GROUP BY session_key
    ) AS recent JOIN conductor_events ON id = last_turn ORDER BY id DESC`;
  return statement<SessionSummary>(db, sql).all(limit);
}

/** Oldest first: the rows of a session in which the model was told something, or would have been. */
export function hiddenTexts(db: Database, session_key: string): (JournalRow & JournalTexts)[] {
  const sql = `SELECT ${ROW}, ${TEXTS} FROM conductor_events WHERE session_key = ? AND hidden_text_id IS NOT NULL ORDER BY id`;
  return statement<Stored>(db, sql)
    .all(session_key)
    .map(toRow<JournalRow & JournalTexts>);
}

function toRow<Row>({ key: _, ...row }: Stored): Row {
  for (const column of FLAG_COLUMNS) if (row[column] !== null) row[column] = row[column] === 1;
  for (const column of JSON_COLUMNS) if (row[column] !== null) row[column] = JSON.parse(String(row[column]));
  return row as Row;
}
