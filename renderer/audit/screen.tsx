import { ScrollText } from 'lucide-react';
import type { AuditRow } from '../../proxy-core/contract/config-api';
import { formatDateTime } from '../../proxy-core/contract/format';
import { usePages } from '../api/queries';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import type { Column } from '../ui/table';
import type { Tone } from '../ui/tone';
import { VirtualTable } from '../ui/virtual-table';

const VERBS: Record<string, [Tone, string]> = {
  create: ['good', 'Added'],
  update: ['neutral', 'Changed'],
  delete: ['bad', 'Deleted'],
};
const ACTORS: Record<string, string> = { window: 'Desktop app', local: 'This computer', environment: 'Environment' };

function Change({ row: { action, subject } }: { row: AuditRow }) {
  const [thing, verb = ''] = action.split('.');
  const [tone, label] = VERBS[verb] ?? ['neutral', verb];
  return (
    <span title={subject}>
      <Badge tone={tone} className="mr-2 w-17 justify-center">
        {label}
      </Badge>
      {thing !== subject && <span className="text-muted">{thing} </span>}
      <span className="font-medium">{subject}</span>
    </span>
  );
}

const COLUMNS: Column<AuditRow>[] = [
  {
    header: 'When',
    className: 'w-38',
    cell: ({ ts_ms }) => <time className="text-muted">{formatDateTime(ts_ms)}</time>,
  },
  {
    header: 'Who',
    className: 'w-28 lg:w-40',
    cell: ({ actor }) => <span title={actor}>{ACTORS[actor] ?? actor}</span>,
  },
  { header: 'What', cell: (row) => <Change row={row} /> },
  {
    header: 'Fields',
    className: 'w-[22%] lg:w-[30%]',
    cell: ({ fields }) => (
      <span title={fields.join(', ')} className="text-muted">
        {fields.join(', ')}
      </span>
    ),
  },
];

export default function AuditScreen() {
  const query = usePages<AuditRow>('config', '/v1/config/audit?limit=200');
  return (
    <Page
      fill
      title="Audit"
      description="Each change to the configuration. Fields are named; their values are never kept."
    >
      <Card flush className="min-h-0 flex-1">
        <Loaded query={query}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon={ScrollText} title="Nothing has changed yet">
                Changes to backends, rules, keys and settings are listed here, with who made them.
              </Empty>
            ) : (
              <VirtualTable
                label="Changes"
                columns={COLUMNS}
                rows={rows}
                rowKey={({ id }) => id}
                onEnd={query.loadMore}
              />
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}
