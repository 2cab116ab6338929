import { ArrowUp, SearchX } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { Button } from '../ui/button';
import { Empty, Loaded } from '../ui/states';
import { VirtualTable } from '../ui/virtual-table';
import { type Filter, useFacets } from '../usage/filter';
import { FirstRequest } from '../usage/first-request';
import { REQUEST_COLUMNS, requestPath } from './columns';
import { useHistory } from './use-history';
import { useRunning } from './use-running';

/** One table, so that a request which ends stays about where it was. Running ones show whatever the filter. */
export function RequestList({ filter }: { filter: Filter }) {
  const [scrolled, setScrolled] = useState<Element | null>(null);
  const history = useHistory(filter.apiPath('requests'), scrolled !== null);
  const running = useRunning(scrolled !== null);
  const [, navigate] = useLocation();
  return (
    <Loaded query={history}>
      {(ended) => {
        const hasEnded = new Set(ended.map((row) => row.request_id));
        const rows = [...running.filter((request) => !hasEnded.has(request.request_id)), ...ended];
        if (rows.length === 0) return <Nothing />;
        return (
          <div
            className="relative h-full"
            onScrollCapture={({ target }) =>
              setScrolled(target instanceof Element && target.scrollTop > 0 ? target : null)
            }
          >
            <VirtualTable
              label="Requests"
              columns={REQUEST_COLUMNS}
              rows={rows}
              rowHeight={44}
              rowKey={(request) => request.request_id}
              onOpen={(request) => navigate(filter.screenPath(requestPath(request)))}
              onEnd={history.loadMore}
            />
            {scrolled && (
              <div className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-md shadow-float">
                <Button size="sm" icon={ArrowUp} onClick={() => scrolled.scrollTo({ top: 0 })}>
                  Paused. Back to the newest
                </Button>
              </div>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function Nothing() {
  if (useFacets()?.client.length === 0) return <FirstRequest />;
  return (
    <Empty icon={SearchX} title="No requests match">
      Widen the range or clear a filter. Requests older than the retention setting count only in totals.
    </Empty>
  );
}
