import { useSearchParams } from 'wouter';
import type { ConnectView } from '../../proxy-core/contract/connect';
import { useApi } from '../api/queries';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { AddressCard } from './address-card';
import { AgentsCard } from './agents-card';
import { SnippetsCard } from './snippets-card';

export default function ConnectScreen() {
  const query = useApi<ConnectView>(['config', 'status'], '/v1/connect');
  return (
    <Page title="Connect" description="Point a coding agent, an SDK or a chat app at Tandem Dash.">
      <Loaded query={query}>{(view) => <Cards view={view} />}</Loaded>
    </Page>
  );
}

function Cards({ view }: { view: ConnectView }) {
  const [search, setSearch] = useSearchParams();
  const model = view.models.find(({ id }) => id === search.get('model')) ?? view.models[0];
  // Another machine knows the proxy by the address in its browser, and always needs a key of its own.
  const isRemote = view.clients === null;
  const origin = isRemote ? location.origin : view.origin;
  return (
    <>
      <AddressCard
        origin={origin}
        models={view.models}
        model={model}
        onChoose={(id) => setSearch({ model: id }, { replace: true })}
      />
      <AgentsCard view={view} model={model} origin={origin} />
      <SnippetsCard origin={origin} model={model?.id ?? 'MODEL'} keyNeeded={isRemote || view.key_needed} />
    </>
  );
}
