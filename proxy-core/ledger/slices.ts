import { DIMENSIONS, type UsageFilter } from '../contract/usage';
import type { Database } from '../storage/sqlite';
import type { Slice } from './batch';
import { statement } from './statements';

const FILTERS = [...DIMENSIONS, 'outcome'] as const;

/** The ids of the slices that pass a filter, or null when it lets everything through. */
export function slicesMatching(db: Database, filter: UsageFilter): number[] | null {
  const given = FILTERS.filter((name) => filter[name] !== undefined);
  if (given.length === 0) return null;
  return statement<number>(db, `SELECT id FROM slices WHERE ${given.map((name) => `${name} = ?`).join(' AND ')}`)
    .pluck()
    .all(given.map((name) => filter[name]));
}

export function slicesById(db: Database): Map<number, Slice> {
  const slices = statement<Slice & { id: number }>(db, 'SELECT * FROM slices').all();
  return new Map(slices.map((slice) => [slice.id, slice]));
}

/** Stores a slice that is new. */
export function idOfSlice(db: Database, slice: Slice): number {
  const columns = '(backend, model, user, client, outcome, client_id)';
  const values = '(:backend, :model, :user, :client, :outcome, :client_id)';
  const known = statement<{ id: number }>(db, `SELECT id FROM slices WHERE ${columns} = ${values}`).get(slice);
  return (
    known?.id ?? Number(statement(db, `INSERT INTO slices ${columns} VALUES ${values}`).run(slice).lastInsertRowid)
  );
}
