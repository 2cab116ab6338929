import type { Database } from '../storage/sqlite';
import type { Share } from './batch';
import { histogramText, parseHistogram } from './histogram';
import { idOfSlice } from './slices';
import { OPEN, SPANS } from './spans';
import { statement } from './statements';
import { addTally, emptyTally, parseTally, SPEEDS, SUMS, type Tally, type TallyRow } from './tally';

interface Rollup {
  start: number;
  slice: number;
  tally: Tally;
}

const sqlFor = (table: string) => ({
  add: `
    INSERT INTO ${table} (span, start, slice, ${SUMS}, ${SPEEDS})
    VALUES (?, ?, ?, ${[...SUMS, ...SPEEDS].map(() => '?')})
    ON CONFLICT DO UPDATE SET
      ${SUMS.map((sum) => `${sum} = coalesce(${sum} + excluded.${sum}, ${sum}, excluded.${sum})`)},
      ${SPEEDS.map((speed) => `${speed} = iif(excluded.${speed} IS NULL, ${speed}, compact(concat_ws(',', ${speed}, excluded.${speed})))`)}`,
  takeOpen: `
    DELETE FROM ${table} WHERE span = ${OPEN}
    AND (start, slice) IN (SELECT start, slice FROM ${table} WHERE span = ${OPEN} AND start < ? LIMIT ?)
    RETURNING *`,
});

const PER_SLICE = sqlFor('rollups');
const OVERALL = sqlFor('overall_rollups');

/** Call once on a connection that will write. */
export function defineFunctions(db: Database): void {
  db.function('compact', { deterministic: true }, (text: string) => histogramText(parseHistogram(text)));
}

export function addShares(db: Database, shares: Share[]): void {
  const quarters = shares.map(({ quarter, slice, tally }) => ({ start: quarter, slice: idOfSlice(db, slice), tally }));
  const overall = quarters.map((rollup) => ({ ...rollup, slice: 0 }));
  addToTable(db, PER_SLICE, quarters);
  addToTable(db, OVERALL, merged(overall, 1));
}

/**
 * The latest quarter stays open, so that a commit rewrites one rollup and not one of every span. Earlier ones close a
 * few at a time, just faster than others open, so that no commit is held up at the turn of a quarter.
 */
function addToTable(db: Database, sql: typeof PER_SLICE, quarters: Rollup[]): void {
  const add = (span: number, { start, slice, tally }: Rollup) => {
    const speeds = SPEEDS.map((speed) => histogramText(tally[speed]));
    statement(db, sql.add).run(span, start, slice, ...SUMS.map((sum) => tally[sum]), ...speeds);
  };
  const latest = quarters.reduce((highest, { start }) => Math.max(highest, start), 0);
  let closing = statement<TallyRow & Omit<Rollup, 'tally'>>(db, sql.takeOpen)
    .all(latest, quarters.length + 1)
    .map((row) => ({ start: row.start, slice: row.slice, tally: parseTally(row) }));
  for (const rollup of quarters) {
    if (rollup.start === latest) add(OPEN, rollup);
    else closing.push(rollup);
  }
  for (const span of SPANS) {
    closing = merged(closing, span);
    for (const rollup of closing) add(span, rollup);
  }
}

/** Leaves its input as it is, since a batch whose commit fails is tried again. */
function merged(shorter: Rollup[], span: number): Rollup[] {
  const groups = new Map<string, Rollup & { others: Tally[] }>();
  for (const { start: from, slice, tally } of shorter) {
    const start = Math.floor(from / span) * span;
    const key = `${start} ${slice}`;
    const group = groups.get(key);
    if (group) group.others.push(tally);
    else groups.set(key, { start, slice, tally, others: [] });
  }
  return [...groups.values()].map(({ start, slice, tally, others }) => ({
    start,
    slice,
    tally: others.length === 0 ? tally : [tally, ...others].reduce(addTally, emptyTally()),
  }));
}
