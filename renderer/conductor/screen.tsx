import { Route, Switch, useLocation, useSearch } from 'wouter';
import { Page } from '../ui/page';
import { NavTabs } from '../ui/tabs';
import { Compare } from './compare/compare';
import { Journal } from './journal/journal';
import { Sessions } from './journal/sessions';
import { Memory } from './memory/memory';
import { Overview } from './overview';
import { Problems } from './problems';
import { Tuning } from './tuning/tuning';

const TABS = [
  { href: '/conductor', label: 'Overview' },
  { href: '/conductor/journal', label: 'Journal' },
  { href: '/conductor/sessions', label: 'Sessions' },
  { href: '/conductor/compare', label: 'Compare' },
  { href: '/conductor/memory', label: 'Memory' },
  { href: '/conductor/tuning', label: 'Tuning' },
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
      <NavTabs label="Conductor" links={TABS} />
      <Problems />
      <Switch>
        <Route path="/conductor/journal">
          {/* A session's timeline starts afresh, with no drawer open and no rows of the list before it. */}
          <Journal key={session} />
        </Route>
        <Route path="/conductor/sessions" component={Sessions} />
        <Route path="/conductor/compare" component={Compare} />
        <Route path="/conductor/memory" component={Memory} />
        <Route path="/conductor/tuning/*?" component={Tuning} />
        <Route component={Overview} />
      </Switch>
    </Page>
  );
}
