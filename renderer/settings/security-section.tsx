import type { ReactNode } from 'react';
import type { MasterKeySource, SessionView } from '../../proxy-core/contract/config-api';
import { api, useSignInNeeded } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Section } from '../ui/section';
import { toast } from '../ui/toast';
import type { Tone } from '../ui/tone';

const KEY_SOURCES: Record<MasterKeySource, [tone: Tone, name: string, meaning: string]> = {
  keychain: ['good', 'Keychain', 'Kept by the system, so a copy of the data folder opens no key.'],
  environment: ['good', 'Environment', 'Read from TANDEM_SECRETS_KEY at each start.'],
  file: ['neutral', 'File', 'secrets.key in the data folder. A backup of the whole folder carries it too.'],
  none: ['neutral', 'None yet', 'It is made when you store the first key.'],
  locked: ['warn', 'Out of reach', 'Unlock the keychain or restore secrets.key, or type each backend’s key again.'],
};

export function SecuritySection({ keySource }: { keySource: MasterKeySource }) {
  const [tone, name, meaning] = KEY_SOURCES[keySource];
  const { data: session } = useApi<SessionView>([], '/v1/session');
  const signOut = useAction([], async () => {
    const { signed_in } = await api.delete<SessionView>('/v1/session');
    if (signed_in) toast.warn('This computer needs no password, unless TANDEM_DASHBOARD_LOGIN is on.');
    else useSignInNeeded.setState(true);
  });
  return (
    <Section title="Security" description="Stored API keys are encrypted under one master key.">
      <Line label="Master key" hint={meaning}>
        <Badge tone={tone}>{name}</Badge>
      </Line>
      <Line label="Admin password" hint="TANDEM_ADMIN_TOKEN lets other machines sign in to these screens.">
        {session && (
          <Badge tone={session.password_set ? 'good' : 'neutral'}>{session.password_set ? 'Set' : 'Not set'}</Badge>
        )}
        {session?.password_set && !window.tandem && (
          <Button size="sm" busy={signOut.isPending} onClick={() => signOut.mutate()}>
            Sign out
          </Button>
        )}
      </Line>
    </Section>
  );
}

function Line({ label, hint, children }: { label: string; hint: string; children: ReactNode }) {
  return (
    <div className="col-span-full flex items-center gap-2">
      <div className="flex-1 pr-4">
        <p className="font-medium">{label}</p>
        <p className="text-muted text-xs">{hint}</p>
      </div>
      {children}
    </div>
  );
}
