import { Compass } from 'lucide-react';
import { useEffect } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { useSignInNeeded } from '../api/client';
import { followLiveEvents } from '../api/live';
import { useConfig } from '../api/queries';
import { AskHost } from '../ui/ask';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { ToastHost } from '../ui/toast';
import { Banners } from './banners';
import { CrashBoundary } from './crash-boundary';
import { HOME, SCREENS } from './screens';
import { Sidebar } from './sidebar';
import { SignIn } from './sign-in';

export function App() {
  return useSignInNeeded() ? <SignIn /> : <Workspace />;
}

function Workspace() {
  useEffect(followLiveEvents, []);
  const [location] = useLocation();
  const screenName = location.split('/')[1];
  return (
    <div className="flex h-dvh bg-canvas">
      <Sidebar />
      <div className="my-2 mr-2 flex min-w-0 flex-1 flex-col overflow-hidden rounded-xl border bg-page shadow-card">
        <main
          key={screenName}
          tabIndex={-1}
          className="relative min-h-0 flex-1 scroll-pb-24 overflow-y-auto outline-none [scrollbar-gutter:stable]"
        >
          <CrashBoundary>
            <Routes />
          </CrashBoundary>
        </main>
        <Banners />
      </div>
      <AskHost />
      <ToastHost />
    </div>
  );
}

function Routes() {
  const config = useConfig();
  return (
    <Switch>
      {SCREENS.map(({ path, Screen }) => (
        <Route key={path} path={`${path}/*?`}>
          <Screen />
        </Route>
      ))}
      <Route path="/">
        <Loaded query={config}>{({ setup_needed }) => <Redirect replace to={setup_needed ? '/setup' : HOME} />}</Loaded>
      </Route>
      <Route>
        <Page title="Not found">
          <Empty icon={Compass} title="There is no screen at this address">
            Choose one from the list on the left.
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
