import { useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { areasOf, type Check, countOf, type DoctorReport, verdictOf } from '../../proxy-core/contract/doctor';
import { api } from '../api/client';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { AreaCard } from './area-card';

export default function DoctorScreen() {
  // It calls every backend, so it runs when the screen opens and on request, and never by itself.
  const query = useQuery({
    queryKey: ['doctor'],
    queryFn: () => api.post<DoctorReport>('/v1/doctor'),
    gcTime: 0,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  const again = (
    <Button icon={RefreshCw} busy={query.isFetching} onClick={() => query.refetch()}>
      Check again
    </Button>
  );
  return (
    <Page title="Doctor" description="What stands between a client and an answer, and how to fix it." actions={again}>
      <Loaded query={query}>
        {(report) => (
          <>
            {query.error ? (
              <Notice tone="bad" title="These are the earlier results">
                {query.error.message}
              </Notice>
            ) : (
              <Notice
                tone={countOf(report, 'bad') ? 'bad' : countOf(report, 'warn') ? 'warn' : 'good'}
                title={verdictOf(report)}
              />
            )}
            {troubleFirst(report).map(([area, checks]) => (
              <AreaCard key={area} area={area} checks={checks} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function troubleFirst(report: DoctorReport) {
  const isFine = (checks: Check[]) => Number(checks.every(({ level }) => level === 'ok'));
  return areasOf(report).sort(([, a], [, b]) => isFine(a) - isFine(b));
}
