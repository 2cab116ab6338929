import { StartError } from '../contract/start';
import type { Database } from './sqlite';

/** One of our own databases, which cannot be trusted any more. */
export class DamagedDatabase extends StartError {
  constructor(
    path: string,
    readonly finding: string,
  ) {
    super(`Cannot open ${path}: ${finding}. The next start sets it aside and offers a backup.`);
  }
}

export function sqliteCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** What is wrong with the file, if the error says that it is damaged rather than locked, full or out of reach. */
export function damageIn(error: unknown): string | null {
  if (error instanceof DamagedDatabase) return error.finding;
  return /^SQLITE_(CORRUPT|NOTADB)/.test(sqliteCode(error)) ? (error as Error).message : null;
}

/** Reads every page. */
export function assertWhole(db: Database): void {
  if (db.pragma('quick_check(1)', { simple: true }) !== 'ok') throw new DamagedDatabase(db.name, 'it has broken pages');
}
