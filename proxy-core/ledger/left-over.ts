import { existsSync, readFileSync, rmSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import type { LedgerRow } from '../contract/ledger';
import type { BatchContent } from './batch';
import { fromStored } from './stored-row';

/** Rows that a locked or read-only ledger had not taken by the quit. They wait beside it for the next start. */
export class LeftOverRows {
  private readonly path: string;

  constructor(ledgerPath: string) {
    this.path = `${ledgerPath}.waiting.json`;
  }

  /** In the batches that they were sent in, by which the ledger tells whether it has them already. */
  read(): LedgerRow[][] {
    if (!existsSync(this.path)) return [];
    try {
      const batches = z.array(z.array(z.string())).parse(JSON.parse(readFileSync(this.path, 'utf8')));
      return batches.map((batch) => batch.map(fromStored));
    } catch (error) {
      console.error(`The requests in ${this.path} cannot be read: ${(error as Error).message}`);
      return [];
    }
  }

  keep(batches: BatchContent[]): void {
    const fields = batches.map(({ rows }) => rows.map(([, , text]) => text));
    try {
      writeFileAtomic.sync(this.path, JSON.stringify(fields), { mode: 0o600 });
    } catch (error) {
      console.error(`Requests that could not be recorded: ${fields.flat().length}. ${(error as Error).message}`);
    }
  }

  clear(): void {
    rmSync(this.path, { force: true });
  }
}
