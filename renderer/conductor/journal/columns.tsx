import { ArrowUpRight } from 'lucide-react';
import { Link } from 'wouter';
import { formatDate, formatTime } from '../../../proxy-core/contract/format';
import type { JournalRow } from '../../../proxy-core/contract/journal';
import { Badge } from '../../ui/badge';
import { buttonClass } from '../../ui/button';
import type { Column } from '../../ui/table';
import { TwoLines } from '../../ui/two-lines';
import { useGuardTitle } from '../api';
import { deed, evidence, extraWords, headline, result } from './row-words';

export const JOURNAL_ROW_HEIGHT = 52;

export function ResultBadge({ row }: { row: JournalRow }) {
  const [text, tone] = result(row) ?? [];
  return text && <Badge tone={tone}>{text}</Badge>;
}

export function useJournalColumns(): Column<JournalRow>[] {
  const guardTitle = useGuardTitle();
  return [
    {
      header: 'Time',
      className: 'w-21 tabular-nums',
      cell: (row) => <TwoLines first={formatTime(row.ts_ms)} second={formatDate(row.ts_ms)} />,
    },
    {
      header: 'What happened',
      cell: (row) => <TwoLines strong first={headline(row, guardTitle)} second={evidence(row)} />,
    },
    {
      header: 'What was done',
      className: 'w-[34%] lg:w-[28%]',
      cell: (row) => (
        <TwoLines
          first={
            <span className="flex gap-1.5">
              <ResultBadge row={row} />
              {row.label && <Badge>Labelled {row.label}</Badge>}
            </span>
          }
          second={deed(row)}
        />
      ),
    },
    {
      header: 'Backend',
      className: 'w-28 max-xl:hidden',
      cell: (row) => <TwoLines first={row.backend} second={row.model} />,
    },
    {
      header: 'Extra request',
      className: 'w-32 max-lg:hidden',
      right: true,
      cell({ detail }) {
        const extra = detail?.extra_request && extraWords(detail.extra_request);
        return extra && <TwoLines first={extra.cost} second={extra.tokens} />;
      },
    },
    {
      header: 'Request',
      className: 'w-13',
      unlabelled: true,
      cell: ({ request_id }) =>
        request_id && (
          <Link
            href={`/requests/${request_id}`}
            aria-label="Open the request"
            title="Open the request"
            className={buttonClass({ variant: 'ghost', size: 'icon' })}
          >
            <ArrowUpRight aria-hidden className="size-3.5" />
          </Link>
        ),
    },
  ];
}
