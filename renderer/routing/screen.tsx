import { listedModels } from '../api/config';
import { useConfig } from '../api/queries';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { PoolsCard } from './pools-card';
import { RouteTester } from './route-tester';
import { RulesForm } from './rules-form';

export default function RoutingScreen() {
  return (
    <Page title="Routing" description="Which backend answers each model id.">
      <Loaded query={useConfig()}>
        {(config) => (
          <>
            <RouteTester models={listedModels(config.backends)} />
            <PoolsCard config={config} />
            <RulesForm config={config} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
