import type { UsageTotals } from '../../proxy-core/contract/usage';
import { Card } from '../ui/card';
import { Page } from '../ui/page';
import { Failed } from '../ui/states';
import { Breakdown } from './breakdown';
import { useFacets, useFilter, useUsage } from './filter';
import { FilterBar } from './filter-bar';
import { FirstRequest } from './first-request';
import { Heatmap } from './heatmap';
import { LatestRequests } from './latest-requests';
import { LedgerNotice } from './ledger-notice';
import { OverTime } from './over-time';
import { Speeds } from './speeds';
import { Summary } from './summary';

export default function UsageScreen() {
  const neverUsed = useFacets()?.client.length === 0;
  return (
    <Page title="Usage" description="What was spent, by whom, and how fast it ran.">
      <LedgerNotice />
      {neverUsed ? (
        <Card flush className="h-96">
          <FirstRequest />
        </Card>
      ) : (
        <Figures />
      )}
    </Page>
  );
}

function Figures() {
  const filter = useFilter('7d');
  // Only its failure is read here, so that new totals do not draw every card again.
  const totals = useUsage<UsageTotals>(filter, 'totals');
  return (
    <>
      <FilterBar filter={filter} />
      {totals.error && !totals.data ? (
        <Card>
          <Failed error={totals.error} retry={totals.refetch} />
        </Card>
      ) : (
        <>
          <Summary filter={filter} />
          <OverTime filter={filter} />
          <Breakdown filter={filter} />
          <LatestRequests filter={filter} />
          <Speeds filter={filter} />
          <Heatmap filter={filter} />
        </>
      )}
    </>
  );
}
