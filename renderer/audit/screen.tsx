import { ScrollText } from 'lucide-react';
import type { AuditRow } from '../../proxy-core/contract/config-api';
import { formatDateTime } from '../../proxy-core/contract/format';
import { usePages } from '../api/queries';
import { fieldWords } from '../forms/messages';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import type { Column } from '../ui/table';
import type { Tone } from '../ui/tone';
import { TwoLines } from '../ui/two-lines';
import { VirtualTable } from '../ui/virtual-table';

const VERBS: Record<string, [Tone, string]> = {
  create: ['good', 'Added'],
  update: ['neutral', 'Changed'],
  delete: ['bad', 'Deleted'],
};
const ACTORS: Record<string, string> = { window: 'Desktop app', local: 'This computer', environment: 'Environment' };

function Change({ row: { action, subject, fields } }: { row: AuditRow }) {
  const [thing, verb = ''] = action.split('.');
  const [tone, label] = VERBS[verb] ?? ['neutral', verb];
  return (
    <div className="flex items-center gap-3">
      <Badge tone={tone} className="w-17 justify-center">
        {label}
      </Badge>
      <div className="min-w-0">
        <TwoLines
          first={
            <>
              {thing !== subject && <span className="text-muted">{thing} </span>}
              <span title={subject} className="font-medium">
                {subject}
              </span>
            </>
          }
          second={fields.map(fieldWords).join(', ')}
        />
      </div>
    </div>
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
          {(rows) => (
            <VirtualTable
              label="Changes"
              columns={COLUMNS}
              rows={rows}
              rowKey={({ id }) => id}
              rowHeight={48}
              onEnd={query.loadMore}
              empty={
                <Empty icon={ScrollText} title="Nothing has changed yet">
                  Changes to backends, rules, keys and settings are listed here, with who made them.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
