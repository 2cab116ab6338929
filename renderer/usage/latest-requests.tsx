import { Link, useLocation } from 'wouter';
import type { LedgerRow, Page } from '../../proxy-core/contract/ledger';
import { REQUEST_COLUMNS, requestPath } from '../requests/columns';
import { buttonClass } from '../ui/button';
import { Card } from '../ui/card';
import { Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { type Filter, useUsage } from './filter';

export function LatestRequests({ filter }: { filter: Filter }) {
  const latest = useUsage<Page<LedgerRow>>(filter, 'requests?limit=6');
  const [, navigate] = useLocation();
  return (
    <Card
      flush
      title="Latest requests"
      actions={
        <Link href={filter.screenPath('/requests')} className={buttonClass({ size: 'sm' })}>
          Show all
        </Link>
      }
    >
      <Loaded query={latest}>
        {({ data }) =>
          data.length === 0 ? (
            <p className="pb-6 text-center text-muted">No requests in this period.</p>
          ) : (
            <Table<LedgerRow>
              label="Latest requests"
              columns={REQUEST_COLUMNS}
              rows={data}
              rowKey={(row) => row.request_id}
              onOpen={(row) => navigate(filter.screenPath(requestPath(row)))}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
