import { useSearchParams } from 'wouter';
import type { ConnectView } from '../../proxy-core/contract/connect';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { AddressCard } from './address-card';
import { AgentsCard } from './agents-card';
import { SnippetsCard } from './snippets-card';
import { chosenModel, useConnect } from './use-connect';

export default function ConnectScreen() {
  const query = useConnect();
  return (
    <Page title="Connect" description="Point a coding agent, an SDK or a chat app at Tandem Dash.">
      <Loaded query={query}>{(view) => <Cards view={view} />}</Loaded>
    </Page>
  );
}

function Cards({ view }: { view: ConnectView }) {
  const [search, setSearch] = useSearchParams();
  const picked = search.get('model');
  const model = chosenModel(view.models, picked);
  return (
    <>
      <AddressCard
        origin={view.origin}
        models={view.models}
        model={model}
        onChoose={(id) => setSearch({ model: id }, { replace: true })}
      />
      <AgentsCard view={view} picked={picked} />
      <SnippetsCard view={view} model={model} />
    </>
  );
}
