import { useMutation, useQuery } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import type { DesktopBridge } from '../../proxy-core/contract/desktop';
import { useStatus } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Section } from '../ui/section';
import { Segmented } from '../ui/segmented';
import { Switch } from '../ui/switch';
import { useTheme } from '../ui/theme';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

export function AppSection() {
  const { theme } = useTheme();
  return (
    <Section title="App" description={`Tandem Dash ${useStatus().data?.version ?? ''}`}>
      <Field inline label="Theme" hint="System follows your desktop." className="col-span-full">
        <Segmented options={THEMES} value={theme} onChange={(chosen) => useTheme.setState({ theme: chosen })} />
      </Field>
      {window.tandem && <DesktopFields desktop={window.tandem} />}
    </Section>
  );
}

function DesktopFields({ desktop }: { desktop: DesktopBridge }) {
  const atLogin = useQuery({ queryKey: ['starts-at-login'], queryFn: () => desktop.startsAtLogin() });
  const change = useMutation({
    async mutationFn(wanted: boolean) {
      if ((await desktop.setStartAtLogin(wanted)) !== wanted) throw new Error('The system refused this change.');
    },
    onSettled: () => atLogin.refetch(),
  });
  return (
    <>
      <Field
        inline
        label="Start at login"
        hint="Starts in the tray, without the window."
        error={change.error?.message}
        className="col-span-full"
      >
        <Switch checked={atLogin.data ?? false} onCheckedChange={(wanted) => change.mutate(wanted)} />
      </Field>
      <div className="col-span-full">
        <Button icon={FolderOpen} onClick={() => desktop.showDataFolder()}>
          Show data folder
        </Button>
      </div>
    </>
  );
}
