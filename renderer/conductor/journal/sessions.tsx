import { Download, MessagesSquare } from 'lucide-react';
import { useLocation } from 'wouter';
import { formatCount, formatDateTime, formatDuration } from '../../../proxy-core/contract/format';
import type { SessionSummary } from '../../../proxy-core/contract/journal-reports';
import { withQuery } from '../../api/client';
import { useApi } from '../../api/queries';
import { buttonClass } from '../../ui/button';
import { Card } from '../../ui/card';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { TwoLines } from '../../ui/two-lines';

const count = (header: string, field: 'turns' | 'notes' | 'findings', className: string): Column<SessionSummary> => ({
  header,
  className,
  right: true,
  cell: (row) => formatCount(row[field]),
});

const COLUMNS: Column<SessionSummary>[] = [
  {
    header: 'Session',
    cell: (row) => (
      <TwoLines first={[row.client_kind, row.user].filter(Boolean).join(' · ')} second={row.session_key} />
    ),
  },
  {
    header: 'Class and model',
    cell: (row) => <TwoLines first={row.class_id} second={`${row.backend}/${row.model}`} />,
  },
  {
    header: 'Last active',
    className: 'w-32 tabular-nums',
    cell: (row) => (
      <TwoLines first={formatDateTime(row.last_ms)} second={`after ${formatDuration(row.last_ms - row.first_ms)}`} />
    ),
  },
  count('Turns', 'turns', 'w-15'),
  count('Notes', 'notes', 'w-15 max-lg:hidden'),
  count('Findings', 'findings', 'w-19'),
  {
    header: 'Export',
    className: 'w-13',
    unlabelled: true,
    cell: ({ session_key }) => (
      <a
        download
        href={withQuery('/v1/conductor/texts', { session_key })}
        aria-label="Export what the model was told"
        title="Export what the model was told"
        className={buttonClass({ variant: 'ghost', size: 'icon' })}
      >
        <Download aria-hidden className="size-3.5" />
      </a>
    ),
  },
];

export function Sessions() {
  const [, navigate] = useLocation();
  // Each read sums the whole journal, so it follows the clock and not every row.
  const query = useApi<{ data: SessionSummary[] }>('conductor', '/v1/conductor/sessions', { refetchInterval: 3000 });
  const open = ({ session_key }: SessionSummary) => navigate(withQuery('/conductor/journal', { session_key }));
  return (
    <Card
      flush
      title="Sessions"
      description="The latest 200. Open one for its timeline, or export the texts that its model was given."
    >
      <Loaded query={query}>
        {({ data }) => (
          <Table
            label="Sessions"
            columns={COLUMNS}
            rows={data}
            rowKey={(row) => row.session_key}
            onOpen={open}
            empty={
              <Empty icon={MessagesSquare} title="No sessions">
                Each conversation with a backend in shadow or on is listed here.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
