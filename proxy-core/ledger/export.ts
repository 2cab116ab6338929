import { stringify } from 'csv-stringify/sync';
import type { LedgerRow } from '../contract/ledger';
import type { ExportFormat } from '../contract/usage';
import type { Database } from '../storage/sqlite';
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
  const records = rows.map((row) => [
    new Date(row.ts_ms).toISOString(),
    row.cost_micros === null ? null : (row.cost_micros / 1e6).toFixed(6),
    ...COLUMNS.map((column) => (column === 'notes' ? row.notes.join(' ') : row[column])),
  ]);
  return stringify(first ? [['time', 'cost_usd', ...COLUMNS], ...records] : records, {
    // Without the mark, Excel reads UTF-8 as the system's code page.
    bom: first,
    record_delimiter: 'windows',
    escape_formulas: true,
    quoted_match: /[;\t\r\n]/,
    cast: {
      boolean: String,
      string: withoutInnerFormulas,
      object: (value) => withoutInnerFormulas(JSON.stringify(value)),
    },
  });
}

/** A spreadsheet that splits on semicolons or tabs, as many locales' do, starts a new cell in the middle of ours. */
function withoutInnerFormulas(text: string): string {
  return text.replace(/(?<=[;\t\r\n][ "]*)[=+\-@]/gs, "'$&");
}

function jsonChunk(rows: LedgerRow[], first: boolean, last: boolean): string {
  const lines = rows.map((row, index) => `${first && index === 0 ? '' : ','}\n${JSON.stringify(row)}`);
  return `${first ? '[' : ''}${lines.join('')}${last ? '\n]\n' : ''}`;
}
