import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { JournalEntry } from '../proxy-core/contract/journal';
import { JOURNAL_DAYS, type LedgerRow } from '../proxy-core/contract/ledger';
import { openForWriting } from '../proxy-core/ledger/connection';
import { recordJournal } from '../proxy-core/ledger/journal-writes';
import { using } from '../proxy-core/storage/sqlite';
import { seedLedger } from '../proxy-core/testing/sample-rows';
import { sampleTraffic } from '../proxy-core/testing/sample-traffic';
import { scratchFolder } from './processes';

const DAYS = 365;
const CONDUCTED = ['gpu-box', 'ollama'];
const REQUESTS_PER_SESSION = 200;

const option = (name: string) => process.argv.find((given) => given.startsWith(`--${name}=`))?.split('=')[1];

/** A year of traffic. `--rows=10000000` takes another size than a million; `--ledger=FILE` keeps it, to use again. */
export function largeLedger(): { path: string; count: number } {
  const count = Number(option('rows') ?? 1e6);
  const path = option('ledger') ?? join(scratchFolder(), 'ledger.db');
  if (!existsSync(path)) {
    seedLedger(path, sampleTraffic({ count, days: DAYS }));
    seedJournal(path, Math.round((count * JOURNAL_DAYS) / DAYS));
  }
  console.log(`${count} rows over a year: ${Math.round(statSync(path).size / 1e6)} MB`);
  return { path, count };
}

function seedJournal(path: string, requests: number): void {
  using(openForWriting(path), (db) =>
    db.transaction(() => {
      let index = 0;
      for (const row of sampleTraffic({ count: requests, days: JOURNAL_DAYS })) {
        for (const entry of entriesOf(row, index++)) recordJournal(db, entry);
      }
    })(),
  );
}

/** The local engines are in shadow. Each of their requests is a turn, and one in thirty gets a verdict. */
function entriesOf({ ts_ms, request_id, user, client_kind, backend, model }: LedgerRow, index: number): JournalEntry[] {
  if (!backend || !model || !CONDUCTED.includes(backend)) return [];
  const session_key = `${user}-${client_kind}-${Math.floor(index / REQUESTS_PER_SESSION)}`;
  // biome-ignore format: a line per group of fields
  const turn: JournalEntry = {
    key: request_id, kind: 'route', ts_ms, request_id, session_key, user, client_kind, backend, model,
    mode: 'shadow', profile: 'coding', task: null, feature: null, acted: false, outcome: null,
  };
  const planned = { ...turn, class_id: 'code', confidence: 0.8, decisions: [], injected: [], replayed: [] };
  if (index % 30 > 0) return [planned];
  const verdict = { guard: 'empty-turn', task: 'E1', decision: 'CONTINUE_HIDDEN', action: 'nudge' } as const;
  const trigger = 'The answer ended with no text and no call.';
  return [
    planned,
    { ...turn, ...verdict, key: `${request_id}-verdict`, kind: 'monitor', outcome: 'unchanged', trigger },
  ];
}
