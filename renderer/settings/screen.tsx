import { useConfig } from '../api/queries';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { AppSection } from './app-section';
import { BackupsSection } from './backups-section';
import { SecuritySection } from './security-section';
import { ServerForm } from './server-form';

export default function SettingsScreen() {
  return (
    <Page title="Settings" description="The address, the history and the look of Tandem Dash.">
      <Loaded query={useConfig()}>
        {(config) => (
          <ServerForm settings={config.settings}>
            <BackupsSection />
            <AppSection />
            <SecuritySection keySource={config.key_source} />
          </ServerForm>
        )}
      </Loaded>
    </Page>
  );
}
