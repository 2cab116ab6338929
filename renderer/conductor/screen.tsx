import { Route, Switch, useLocation, useSearch } from 'wouter';
import { Page } from '../ui/page';
import { NavTabs } from '../ui/tabs';
import { Compare } from './compare';
import { Journal } from './journal';
import { Deciders } from './library/deciders';
import { Library } from './library/library';
import { Memory } from './memory/memory';
import { Monitor } from './monitor';
import { Overview } from './overview';
import { Packages } from './plan/packages';
import { Routing } from './plan/routing';
import { Sessions } from './plan/sessions';
import { Problems } from './problems';
import { Profiles } from './profiles';

const TABS = [
  { href: '/conductor', label: 'Overview' },
  { href: '/conductor/journal', label: 'Journal' },
  { href: '/conductor/sessions', label: 'Sessions' },
  { href: '/conductor/compare', label: 'Compare' },
  { href: '/conductor/monitor', label: 'Monitor' },
  { href: '/conductor/routing', label: 'Routing' },
  { href: '/conductor/packages', label: 'Packages' },
  { href: '/conductor/profiles', label: 'Profiles' },
  { href: '/conductor/memory', label: 'Memory' },
  { href: '/conductor/library', label: 'Library' },
  { href: '/conductor/deciders', label: 'Deciders' },
];

export default function ConductorScreen() {
  const [location] = useLocation();
  const session = new URLSearchParams(useSearch()).get('session_key');
  return (
    <Page
      title="Conductor"
      description="Plans an agent’s turn, and rescues it while it streams."
      fill={location === '/conductor/journal'}
    >
      <div className="shrink-0 *:flex-wrap *:gap-y-0 max-xl:*:justify-between max-xl:*:gap-x-1.5 max-lg:text-xs">
        <NavTabs label="Conductor" links={TABS} />
      </div>
      <Problems />
      <Switch>
        <Route path="/conductor/journal">
          {/* A session's timeline starts afresh, with no drawer open and no rows of the list before it. */}
          <Journal key={session} />
        </Route>
        <Route path="/conductor/compare" component={Compare} />
        <Route path="/conductor/monitor" component={Monitor} />
        <Route path="/conductor/sessions" component={Sessions} />
        <Route path="/conductor/routing" component={Routing} />
        <Route path="/conductor/packages" component={Packages} />
        <Route path="/conductor/profiles" component={Profiles} />
        <Route path="/conductor/memory" component={Memory} />
        <Route path="/conductor/library" component={Library} />
        <Route path="/conductor/deciders" component={Deciders} />
        <Route component={Overview} />
      </Switch>
    </Page>
  );
}
