import { Redirect, Route, Switch } from 'wouter';
import { NavTabs } from '../../ui/tabs';
import { Classes } from './classes';
import { Deciders } from './deciders';
import { Guards } from './guards';
import { Library } from './library';
import { Packages } from './packages';
import { Profiles } from './profiles';
import { Shapes } from './shapes';

const PARTS = [
  { href: '/conductor/tuning/guards', label: 'Guards', component: Guards },
  { href: '/conductor/tuning/classes', label: 'Classes', component: Classes },
  { href: '/conductor/tuning/packages', label: 'Packages', component: Packages },
  { href: '/conductor/tuning/side-requests', label: 'Side requests', component: Shapes },
  { href: '/conductor/tuning/profiles', label: 'Profiles', component: Profiles },
  { href: '/conductor/tuning/library', label: 'Library', component: Library },
  { href: '/conductor/tuning/deciders', label: 'Deciders', component: Deciders },
];

export function Tuning() {
  return (
    <>
      <NavTabs pills label="Tuning" links={PARTS} />
      <Switch>
        {PARTS.map(({ href, component }) => (
          <Route key={href} path={href} component={component} />
        ))}
        <Redirect replace to="/conductor/tuning/guards" />
      </Switch>
    </>
  );
}
