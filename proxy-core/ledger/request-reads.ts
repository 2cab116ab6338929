import type { LedgerRow, Page } from '../contract/ledger';
import type { Database } from '../storage/sqlite';
import { historyOf } from './rollups';
import { slicesMatching } from './slices';
import { statement } from './statements';
import { fromStored } from './stored-row';
import { timeframeOf, type UsageQuery } from './timeframe';

export interface PageQuery extends UsageQuery {
  limit: number;
  /** The `next` of the page before. */
  cursor?: string;
}

/** A place in the history. Unlike an offset, it stays put while new rows arrive. */
interface Position {
  ts_ms: number;
  id: number;
}

const EVERY_REQUEST = `
  SELECT ts_ms, id FROM stored_requests
  WHERE ts_ms >= :from_ms AND (ts_ms, id) < (:ts_ms, :id)
  ORDER BY ts_ms DESC, id DESC LIMIT :limit`;

const REQUESTS_OF_SLICES = `
  SELECT ts_ms, request AS id FROM slice_requests
  WHERE slice IN (SELECT value FROM json_each(:slices)) AND ts_ms >= :from_ms AND (ts_ms, request) < (:ts_ms, :id)
  ORDER BY ts_ms DESC, request DESC LIMIT :limit`;

const ROWS_BY_ID = 'SELECT fields FROM json_each(?) CROSS JOIN stored_requests AS stored ON stored.id = value';

/** Newest arrival first. */
export function requests(db: Database, query: PageQuery): Page<LedgerRow> {
  const found = findPositions(db, query, query.limit + 1);
  const page = found.slice(0, query.limit);
  const last = page.at(-1);
  return {
    data: statement<string>(db, ROWS_BY_ID)
      .pluck()
      .all(JSON.stringify(page.map(({ id }) => id)))
      .map(fromStored),
    next: last && found.length > page.length ? `${last.ts_ms}_${last.id}` : null,
  };
}

export function request(db: Database, requestId: string): LedgerRow | null {
  const fields = statement<string>(db, 'SELECT fields FROM stored_requests WHERE request_id = ?')
    .pluck()
    .get(requestId);
  return fields === undefined ? null : fromStored(fields);
}

function findPositions(db: Database, query: PageQuery, wanted: number): Position[] {
  const { from_ms, to_ms } = timeframeOf(query, historyOf(db));
  const slices = slicesMatching(db, query);
  const search = statement<Position>(db, slices ? REQUESTS_OF_SLICES : EVERY_REQUEST);
  const [ts_ms = to_ms, id = 0] = query.cursor?.split('_').map(Number) ?? [];
  let after = ts_ms < to_ms ? { ts_ms, id } : { ts_ms: to_ms, id: 0 };

  // A request that tried several of the slices comes up once for each, so one search may not fill the page.
  const found = new Map<number, Position>();
  while (found.size < wanted) {
    const positions = search.all({ ...after, from_ms, slices: JSON.stringify(slices), limit: wanted - found.size });
    if (positions.length === 0) break;
    for (const position of positions) {
      found.set(position.id, position);
      after = position;
    }
  }
  return [...found.values()];
}
