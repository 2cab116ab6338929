import type {
  GroupCost,
  JournalQuery,
  JournalRow,
  JournalTexts,
  JournalTotals,
  VerdictTally,
} from '../contract/journal';
import type { Page } from '../contract/ledger';
import type { Database } from '../storage/sqlite';
import { FLAG_COLUMNS, JSON_COLUMNS } from './journal-schema';
import { statement } from './statements';

type Stored = Record<string, unknown>;

const IS_VERDICT = `kind = 'monitor' AND decision NOT IN ('PASS', 'PROMPT_TAIL_NOTE')`;
const MATCHED = ['kind', 'task', 'guard', 'mode', 'backend', 'client_kind', 'session_key', 'request_id'] as const;

const extra = (path: string) => `(detail ->> '$.extra_request.${path}')`;
const EXTRA_COST = `
  count(${extra('outcome')}) AS extra_requests,
  sum(${extra('usage.prompt_tokens')} + ${extra('usage.completion_tokens')}
    + coalesce(${extra('usage.extra_output_tokens')}, 0)) AS extra_tokens,
  sum(${extra('cost_micros')}) AS extra_cost_micros,
  count(${extra('outcome')}) - count(${extra('cost_micros')}) AS extra_uncosted`;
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
  const sql = `SELECT * FROM conductor_events WHERE ${where} ORDER BY id DESC LIMIT ?`;
  const found = statement<Stored>(db, sql).all(...values, query.limit + 1);
  const data = found.slice(0, query.limit).map(toRow<JournalRow>);
  return { data, next: found.length > query.limit ? String(data.at(-1)?.id) : null };
}

export function journalRow(db: Database, id: number): (JournalRow & JournalTexts) | undefined {
  const text = (column: string) => `(SELECT text FROM conductor_texts WHERE conductor_texts.id = ${column})`;
  const sql = `SELECT *, ${text('excerpt_id')} AS excerpt, ${text('hidden_text_id')} AS hidden_text
    FROM conductor_events WHERE id = ?`;
  const found = statement<Stored>(db, sql).get(id);
  return found && toRow(found);
}

export function verdictTallies(db: Database, since_ms: number): VerdictTally[] {
  const sql = `
    SELECT backend, guard, task, mode, count(*) AS verdicts, count(DISTINCT request_id) AS requests,
      count(label) AS labelled, ${countOf(`label = 'right'`)} AS "right",
      ${countOf(`outcome = 'rescued'`)} AS rescued, ${countOf(`decision = 'GIVE_UP'`)} AS gave_up,
      total(detail ->> '$.ran_on.ms') FILTER (WHERE label IS NOT 'wrong') AS ran_on_ms, ${EXTRA_COST}
    FROM conductor_events WHERE ${IS_VERDICT} AND ts_ms >= ?
    GROUP BY backend, guard, mode ORDER BY backend, task, guard, mode DESC`;
  return statement<VerdictTally>(db, sql).all(since_ms);
}

export function journalTotals(db: Database, since_ms: number): { totals: JournalTotals; costs: GroupCost[] } {
  const recentVerdicts = `FROM conductor_events WHERE kind IN ('monitor', 'memory') AND ts_ms >= @since_ms`;
  const totals = `
    SELECT * FROM (
      SELECT ${countOf(`+kind IN ('route', 'side')`)} AS turns, count(DISTINCT nullif(session_key, '')) AS sessions
      FROM conductor_events WHERE ts_ms >= @since_ms
    ), (
      SELECT ${countOf(`acted AND ${IS_VERDICT}`)} AS acts,
        ${countOf(`outcome = 'rescued'`, 'DISTINCT request_id')} AS rescued,
        ${countOf(`mode = 'shadow' AND ${IS_VERDICT}`)} AS shadowed, ${countOf(`decision = 'GIVE_UP'`)} AS gave_up,
        ${countOf(`outcome = 'fault'`)} AS faults, ${EXTRA_COST}
      ${recentVerdicts}
    )`;
  const costs = `SELECT backend, model, feature, ${EXTRA_COST} ${recentVerdicts}
    GROUP BY backend, model, feature HAVING extra_requests > 0`;
  return {
    // A query of sums always has its one row.
    totals: statement<JournalTotals>(db, totals).get({ since_ms }) as JournalTotals,
    costs: statement<GroupCost>(db, costs).all({ since_ms }),
  };
}

function toRow<Row>({ key: _, ...row }: Stored): Row {
  for (const column of FLAG_COLUMNS) if (row[column] !== null) row[column] = row[column] === 1;
  for (const column of JSON_COLUMNS) if (row[column] !== null) row[column] = JSON.parse(String(row[column]));
  return row as Row;
}
