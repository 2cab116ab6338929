import { Scale } from 'lucide-react';
import { useState } from 'react';
import { type CompareRow, type CompareView, PROMOTION } from '../../../proxy-core/contract/conductor';
import { formatCount, formatDuration, formatPercent, plural } from '../../../proxy-core/contract/format';
import { withQuery } from '../../api/client';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Segmented } from '../../ui/segmented';
import { Stat, StatGrid } from '../../ui/stat';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { TwoLines } from '../../ui/two-lines';
import { useGuardTitle } from '../api';
import { extraAmount, extraVolume, sumCosts } from '../groups';
import { ModeBadge } from '../mode';
import { ConfusionCard } from './confusion';
import { Labeller, type LabelScope } from './labeller';
import { HeldBack, Promotion } from './promotion';

const WINDOWS = [
  { value: '7', label: '7 days' },
  { value: '30', label: '30 days' },
];

const total = (rows: CompareRow[], of: (row: CompareRow) => number): number =>
  rows.reduce((sum, row) => sum + of(row), 0);
const notWrong = (row: CompareRow): number => row.verdicts - (row.labelled - row.right);
const guardsFirst = (rows: CompareRow[]) => rows.toSorted((a, b) => Number(!a.task) - Number(!b.task));

export function Compare() {
  const [days, setDays] = useState('7');
  const [scope, setScope] = useState<LabelScope>();
  const query = useApi<CompareView>(['journal', 'conductor'], withQuery('/v1/conductor/compare', { days }));
  const since_ms = query.data?.since_ms;
  const columns = useColumns(days, ({ backend, guard, mode, profile }) =>
    setScope({ backend, guard, mode, profile: profile ?? undefined, since_ms }),
  );
  const unlabelled = total(query.data?.data ?? [], (row) => row.verdicts - row.labelled);
  const actions = (
    <>
      <Segmented label="Period" value={days} onChange={setDays} options={WINDOWS} />
      <Button variant="primary" disabled={unlabelled === 0} onClick={() => setScope({ since_ms })}>
        {unlabelled === 0 ? 'Nothing to label' : `Label ${plural(unlabelled, 'verdict')}`}
      </Button>
    </>
  );
  const rule = `A guard can be promoted at ${formatCount(PROMOTION.precision * 100)}% over ${PROMOTION.labels} labels.`;
  return (
    <>
      <Totals rows={query.data?.data.filter(({ task }) => task)} />
      {query.data?.data
        .filter((row) => row.promoted && row.mode === 'shadow')
        .map((row) => (
          <HeldBack key={`${row.backend} ${row.guard} ${row.profile}`} {...row} />
        ))}
      <Card flush title="Precision" description={rule} actions={actions}>
        <Loaded query={query}>
          {({ data }) => (
            <Table
              label="Precision"
              columns={columns}
              rows={guardsFirst(data)}
              rowKey={(row) => `${row.backend} ${row.guard} ${row.mode} ${row.profile}`}
              empty={
                <Empty icon={Scale} title="No verdicts to compare">
                  Run your agent against a backend in shadow. Then say here which of the guards’ verdicts were right.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
      <ConfusionCard cells={query.data?.confusion ?? []} />
      {scope && <Labeller scope={scope} onClose={() => setScope(undefined)} />}
    </>
  );
}

function Totals({ rows }: { rows: CompareRow[] | undefined }) {
  const shadow = rows?.filter(({ mode }) => mode === 'shadow');
  const acting = rows?.filter(({ mode }) => mode === 'on');
  const verdicts = acting && total(acting, (row) => row.verdicts);
  const cost = acting && sumCosts(acting);
  return (
    <StatGrid className="grid-cols-4">
      <Stat
        label="Missed in shadow"
        value={shadow && formatCount(total(shadow, notWrong))}
        note="unless labelled wrong"
      />
      <Stat
        label="Time lost to loops"
        value={shadow && formatDuration(total(shadow, (row) => row.ran_on_ms))}
        note="after a shadow verdict"
      />
      <Stat
        label="Rescues"
        value={acting && formatCount(total(acting, (row) => row.rescued))}
        note={verdicts !== undefined && `of ${plural(verdicts, 'verdict')}`}
      />
      <Stat label="Acting cost" value={cost && extraAmount(cost)} note={cost && extraVolume(cost)} />
    </StatGrid>
  );
}

function useColumns(days: string, onLabel: (row: CompareRow) => void): Column<CompareRow>[] {
  const guardTitle = useGuardTitle();
  return [
    {
      header: 'Decision',
      cell: (row) => (
        <TwoLines
          strong
          first={guardTitle(row.guard)}
          second={[row.backend, row.profile].filter(Boolean).join(' · ')}
        />
      ),
    },
    { header: 'Mode', className: 'w-19', cell: (row) => <ModeBadge mode={row.mode} /> },
    {
      header: 'Effect',
      className: 'max-lg:w-29',
      cell: (row) =>
        !row.task ? (
          <TwoLines first={plural(row.verdicts, 'decision')} second={row.extra_requests > 0 && extraAmount(row)} />
        ) : row.mode === 'shadow' ? (
          <TwoLines
            first={`${formatCount(notWrong(row))} would act`}
            second={`of ${plural(row.verdicts, 'verdict')}`}
          />
        ) : (
          <TwoLines
            first={`${formatCount(row.rescued)} of ${formatCount(row.verdicts)} rescued`}
            second={row.extra_requests > 0 ? `${extraAmount(row)}, ${extraVolume(row)}` : 'no second request'}
          />
        ),
    },
    {
      header: 'Precision, 95% interval',
      className: 'w-38 tabular-nums',
      cell: ({ precision, interval, right, labelled }) => (
        <TwoLines
          first={interval ? `${formatPercent(precision)} (${right} of ${labelled})` : 'No labels'}
          second={interval?.map(formatPercent).join(' to ')}
        />
      ),
    },
    {
      header: 'Actions',
      className: 'w-39',
      unlabelled: true,
      cell: (row) => (
        <span className="flex justify-end gap-1.5">
          {row.mode === 'shadow' && <Promotion {...row} days={days} />}
          <Button size="sm" disabled={row.labelled === row.verdicts} onClick={() => onLabel(row)}>
            Label
          </Button>
        </span>
      ),
    },
  ];
}
