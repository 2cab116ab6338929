import { useConfig } from '../api/queries';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { AddressStep } from './address-step';
import { BackendStep } from './backend-step';

export default function SetupScreen() {
  return (
    <Page narrow title="Setup" description="One address for every model that you use, with each token counted.">
      <Loaded query={useConfig()}>
        {(config) => (
          <ol>
            <BackendStep config={config} />
            <AddressStep ready={!config.setup_needed} />
          </ol>
        )}
      </Loaded>
    </Page>
  );
}
