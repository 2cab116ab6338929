import { Link } from 'wouter';
import { formatDateTime } from '../../../proxy-core/contract/format';
import type { JournalRow } from '../../../proxy-core/contract/journal';
import { Dot } from '../../ui/badge';
import { Button } from '../../ui/button';
import { useGuardTitle } from '../api';
import { aideWords } from './aide-words';
import { ResultBadge } from './columns';
import { deed, evidence, headline, result } from './row-words';

interface TimelineProps {
  /** Newest first. */
  rows: JournalRow[];
  onOpen(row: JournalRow): void;
  onEarlier: (() => unknown) | undefined;
}

/** A session's turns in order, each with what the guards found in it. */
export function SessionTimeline({ rows, onOpen, onEarlier }: TimelineProps) {
  const guardTitle = useGuardTitle();
  const turns = new Map<string, { first: JournalRow; findings: JournalRow[] }>();
  let requestId = '';
  for (const row of [...rows].reverse()) {
    // A visit to the library or Laya has no request, and follows the turn that called for it.
    requestId = row.request_id || requestId;
    const turn = turns.get(requestId) ?? { first: row, findings: [] };
    if (row.kind === 'monitor' || row.kind === 'side' || row.decisions?.length || aideWords(row))
      turn.findings.push(row);
    turns.set(requestId, turn);
  }
  return (
    <div className="h-full overflow-y-auto p-4">
      {onEarlier && (
        <Button size="sm" className="mb-3" onClick={() => onEarlier()}>
          Show earlier turns
        </Button>
      )}
      <ol aria-label="Timeline" className="ml-1">
        {[...turns.values()].map(({ first, findings }) => {
          const last = findings.at(-1);
          return (
            <li key={first.request_id} className="relative border-l pb-4 pl-5 last:border-transparent last:pb-0">
              <span className="absolute -left-[4.5px] flex h-5 items-center bg-surface">
                <Dot tone={(last && result(last)?.[1]) ?? 'neutral'} />
              </span>
              <p className="truncate text-muted">
                <Link href={`/requests/${first.request_id}`} className="link tabular-nums">
                  {formatDateTime(first.ts_ms)}
                </Link>{' '}
                · {first.backend}/{first.model}
                {!last && ' · nothing found'}
              </p>
              {findings.map((row) => (
                <button
                  key={row.id}
                  type="button"
                  onClick={() => onOpen(row)}
                  className="mt-1.5 block w-full max-w-2xl cursor-pointer rounded-lg border px-3 py-2 text-left hover:bg-page"
                >
                  <span className="flex items-center gap-2 font-medium">
                    {headline(row, guardTitle)} <ResultBadge row={row} />
                  </span>
                  <span className="block text-muted text-xs">
                    {evidence(row)} {deed(row)}.
                  </span>
                </button>
              ))}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
