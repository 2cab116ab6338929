import { CornerDownRight } from 'lucide-react';
import { useEffect, useReducer } from 'react';
import {
  formatCost,
  formatDate,
  formatDuration,
  formatRate,
  formatTime,
  formatTokens,
  UNKNOWN,
} from '../../proxy-core/contract/format';
import type { LedgerRow } from '../../proxy-core/contract/ledger';
import { outputTokens } from '../../proxy-core/contract/usage';
import type { Column } from '../ui/table';
import { TwoLines } from '../ui/two-lines';
import { Figure, Footnote } from '../usage/figure';
import { clientName } from '../usage/filter';
import { CancelButton } from './cancel-button';
import { type AnyRequest, isRunning, OutcomeBadge } from './outcome';

export const requestPath = ({ request_id }: AnyRequest) => `/requests/${encodeURIComponent(request_id)}`;

export const REQUEST_COLUMNS: Column<AnyRequest>[] = [
  {
    header: 'Time',
    className: 'w-22',
    cell: ({ ts_ms }) => (
      <TwoLines first={<span className="tabular-nums">{formatTime(ts_ms)}</span>} second={formatDate(ts_ms)} />
    ),
  },
  {
    header: 'Model',
    cell: (request) => (
      <TwoLines
        first={request.model ?? UNKNOWN}
        second={
          <>
            <Backend request={request} />
            {request.user && <span className="lg:hidden"> · {request.user}</span>}
          </>
        }
      />
    ),
  },
  {
    header: 'User',
    className: 'w-28 max-lg:hidden',
    cell: ({ user, client_kind }) => <TwoLines first={user ?? UNKNOWN} second={clientName(client_kind)} />,
  },
  { header: 'Result', className: 'w-22', cell: (request) => <OutcomeBadge request={request} /> },
  figures('Input', 'w-15 lg:w-18', (row) => formatTokens(row.prompt_tokens)),
  figures('Output', 'w-15 lg:w-18', (row) => formatTokens(outputTokens(row))),
  {
    header: 'First token',
    className: 'w-21 max-xl:hidden',
    right: true,
    cell: ({ ttft_ms }) => <Figure text={formatDuration(ttft_ms)} />,
  },
  figures('Decode', 'w-23 max-xl:hidden', (row) => formatRate(row.decode_tps)),
  {
    header: 'Duration',
    className: 'w-19 lg:w-24',
    right: true,
    cell: (request) => (isRunning(request) ? <Elapsed since_ms={request.ts_ms} /> : formatDuration(request.total_ms)),
  },
  {
    header: 'Cost',
    className: 'w-25',
    right: true,
    cell: (request) =>
      isRunning(request) ? (
        <CancelButton request={request} />
      ) : (
        <Figure text={formatCost(request)}>
          {request.partial && request.cost_micros !== null && <Footnote text="or more" />}
        </Figure>
      ),
  },
];

/** A column that is filled once the request has ended. */
function figures(header: string, className: string, text: (row: LedgerRow) => string): Column<AnyRequest> {
  return { header, className, right: true, cell: (request) => !isRunning(request) && <Figure text={text(request)} /> };
}

function Backend({ request }: { request: AnyRequest }) {
  if (isRunning(request) || !request.fallback_from) return request.backend ?? 'not routed';
  return (
    <>
      {request.fallback_from}
      <CornerDownRight role="img" aria-label="fell back to" className="mx-1 inline size-3 text-warn" />
      {request.backend}
    </>
  );
}

/** Every row ticks on the full second, so that all are drawn in one frame. */
function Elapsed({ since_ms }: { since_ms: number }) {
  const [, tick] = useReducer((ticks) => ticks + 1, 0);
  const now = Date.now();
  useEffect(() => {
    const timer = setTimeout(tick, 1000 - (now % 1000));
    return () => clearTimeout(timer);
  });
  return formatDuration(Math.max(0, now - since_ms));
}
