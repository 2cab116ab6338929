import { Server } from 'lucide-react';
import { Link } from 'wouter';
import type { ParallelView } from '../../proxy-core/contract/parallel';
import { onDemand } from '../api/on-demand';
import { useApi } from '../api/queries';
import { buttonClass } from '../ui/button';
import { Card } from '../ui/card';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { chartColor } from '../ui/tone';
import { Swatch } from '../usage/swatch';
import { BackendCard } from './backend-card';
import { LaneTable } from './lane-table';
import { Totals } from './totals';

// The chart library is the largest part of this screen, and the lanes need not wait for it.
const RateChart = onDemand(() => import('./rate-chart'));

const POLL_MS = 1000;

export default function ParallelScreen() {
  const view = useApi<ParallelView>([], '/v1/dashboard/parallel', { refetchInterval: POLL_MS });
  return (
    <Page title="Parallel" description="What each request and each engine is doing right now.">
      <Loaded query={view}>{(data) => (data.backends.length > 0 ? <Board view={data} /> : <NoBackends />)}</Loaded>
    </Page>
  );
}

function Board({ view }: { view: ParallelView }) {
  const colorOf = (backend: string) =>
    chartColor(
      Math.max(
        0,
        view.backends.findIndex(({ id }) => id === backend),
      ),
    );
  const active = view.backends.filter(({ history }) => history.some(Boolean));
  return (
    <>
      <Totals traffic={view} />
      <Card
        title="Decode rate"
        description="Output tokens a second over five minutes, stacked by backend"
        actions={
          <ul className="flex max-w-64 gap-3 overflow-hidden whitespace-nowrap text-muted text-xs xl:max-w-lg">
            {active.map(({ id, label }) => (
              <li key={id}>
                <Swatch color={colorOf(id)} /> {label}
              </li>
            ))}
          </ul>
        }
      >
        <div className="h-32">
          <RateChart active={active} colorOf={colorOf} />
        </div>
      </Card>
      <LaneTable lanes={view.lanes} colorOf={colorOf} />
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(28rem,100%),1fr))] items-start gap-4">
        {view.backends.map((backend) => (
          <BackendCard key={backend.id} backend={backend} color={colorOf(backend.id)} />
        ))}
      </div>
    </>
  );
}

function NoBackends() {
  const action = (
    <Link href="/backends" className={buttonClass()}>
      Go to Backends
    </Link>
  );
  return (
    <Card>
      <Empty icon={Server} title="No backend is on" action={action}>
        Each backend gets a card here, and each running request a lane.
      </Empty>
    </Card>
  );
}
