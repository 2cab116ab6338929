import type { LedgerRow } from '../contract/ledger';
import type { ExportFormat } from '../contract/usage';
import type { Database } from '../storage/sqlite';
import { CSV_START, csvLine } from './csv';
import { requests } from './request-reads';
import { COLUMNS } from './stored-row';
import type { UsageQuery } from './timeframe';

const ROWS_PER_CHUNK = 500;

export interface ExportQuery extends UsageQuery {
  format: ExportFormat;
  /** The `next` of the chunk before. */
  cursor?: string;
}

/** One piece of an export. The pieces, joined in order, are the file. */
export function exportChunk(db: Database, query: ExportQuery): { bytes: Uint8Array; next: string | null } {
  const { data, next } = requests(db, { ...query, limit: ROWS_PER_CHUNK });
  const first = query.cursor === undefined;
  const text = query.format === 'csv' ? csvChunk(data, first) : jsonChunk(data, first, next === null);
  return { bytes: new TextEncoder().encode(text), next };
}

function csvChunk(rows: LedgerRow[], first: boolean): string {
  const lines = rows.map((row) => {
    const cost_usd = row.cost_micros === null ? null : (row.cost_micros / 1e6).toFixed(6);
    const fields = COLUMNS.map((column) => (column === 'notes' ? row.notes.join(' ') : row[column]));
    return csvLine([new Date(row.ts_ms).toISOString(), cost_usd, ...fields]);
  });
  return (first ? CSV_START + csvLine(['time', 'cost_usd', ...COLUMNS]) : '') + lines.join('');
}

function jsonChunk(rows: LedgerRow[], first: boolean, last: boolean): string {
  const lines = rows.map((row, index) => `${first && index === 0 ? '' : ','}\n${JSON.stringify(row)}`);
  return `${first ? '[' : ''}${lines.join('')}${last ? '\n]\n' : ''}`;
}
