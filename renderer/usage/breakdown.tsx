import { useState } from 'react';
import { Link } from 'wouter';
import {
  formatCount,
  formatDuration,
  formatPercent,
  formatRate,
  formatTokens,
  plural,
} from '../../proxy-core/contract/format';
import { DIMENSIONS, type Dimension, type UsageBreakdown } from '../../proxy-core/contract/usage';
import { costGaps, formatTotalCost, tokenGaps } from '../../proxy-core/contract/usage-format';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { Segmented } from '../ui/segmented';
import { Loaded } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Figure, Footnote } from './figure';
import { DIMENSION_LABELS, type Filter, useUsage, valueLabel } from './filter';

type Row = UsageBreakdown[Dimension][number];

const FIRST_ROWS = 8;
const CHOICES = DIMENSIONS.map((value) => ({ value, label: DIMENSION_LABELS[value] }));

export function Breakdown({ filter }: { filter: Filter }) {
  const breakdown = useUsage<UsageBreakdown>(filter, 'breakdown');
  const [by, setBy] = useState<Dimension>('backend');
  const [showAll, setShowAll] = useState(false);
  return (
    <Card
      flush
      title="Breakdown"
      description="Choose a row to filter by it. Speeds are medians."
      actions={<Segmented label="Break down by" value={by} onChange={setBy} options={CHOICES} />}
    >
      <Loaded query={breakdown}>
        {({ [by]: rows }) => (
          <>
            <Table
              label={`Usage by ${by}`}
              columns={columnsOf(by, rows, filter)}
              rows={showAll ? rows : rows.slice(0, FIRST_ROWS)}
              rowKey={(row) => row.value}
              onOpen={(row) => filter.change({ [by]: row.value })}
            />
            {rows.length === 0 && <p className="py-6 text-center text-muted">No requests in this period.</p>}
            {rows.length > FIRST_ROWS && (
              <div className="border-t p-1.5 text-center">
                <Button variant="ghost" size="sm" onClick={() => setShowAll(!showAll)}>
                  {showAll ? 'Show fewer' : `Show all ${formatCount(rows.length)}`}
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function columnsOf(by: Dimension, rows: Row[], filter: Filter): Column<Row>[] {
  const cost = rows.reduce((sum, row) => sum + (row.cost_micros ?? 0), 0);
  const figures = (header: string, className: string, cell: Column<Row>['cell']) => ({
    header,
    className,
    cell,
    right: true,
  });
  return [
    {
      header: DIMENSION_LABELS[by],
      cell: (row) => (
        <span title={row.value} className="font-medium">
          {valueLabel(by, row.value)}
        </span>
      ),
    },
    {
      header: 'Share of cost',
      className: 'w-28 max-xl:hidden',
      cell: (row) => <Share part={row.cost_micros} whole={cost} />,
    },
    figures('Requests', 'w-18', (row) => formatCount(row.requests)),
    figures('Errors', 'w-23 lg:w-28', (row) => (
      <Errors row={row} href={filter.screenPath('/requests', { [by]: row.value, outcome: 'error' })} />
    )),
    figures('Tokens', 'w-16 lg:w-30', (row) => (
      <Figure text={formatTokens(row.total_tokens)}>
        <Footnote text={tokenGaps(row)} className="max-lg:hidden" />
      </Figure>
    )),
    figures('Cache hits', 'w-20 max-xl:hidden', (row) => <Figure text={formatPercent(row.cache_hit_rate)} />),
    figures('First token', 'w-20', (row) => <Figure text={formatDuration(row.ttft_ms?.p50)} />),
    figures('Decode', 'w-23', (row) => <Figure text={formatRate(row.decode_tps?.p50)} />),
    figures('Cost', 'w-30', (row) => (
      <Figure text={formatTotalCost(row)}>
        <Footnote text={row.cost_micros === null ? tokenGaps(row) : costGaps(row)} />
      </Figure>
    )),
  ];
}

function Errors({ row: { errors, failed_attempts }, href }: { row: Row; href: string }) {
  return (
    <>
      {errors === 0 ? (
        0
      ) : (
        <Link href={href} className="text-bad underline decoration-bad/30 underline-offset-2">
          {formatCount(errors)}
        </Link>
      )}
      {failed_attempts > errors && <Footnote text={plural(failed_attempts, 'failed try', 'failed tries')} />}
    </>
  );
}

function Share({ part, whole }: { part: number | null; whole: number }) {
  if (!part) return null;
  return (
    <div role="img" aria-label={formatPercent(part / whole)} className="h-1.5 rounded-full bg-hover">
      <div className="h-full min-w-1 rounded-full bg-chart-1" style={{ width: `${(part / whole) * 100}%` }} />
    </div>
  );
}
