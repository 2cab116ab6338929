import { CLOUD_NOTICE } from '../../proxy-core/contract/conductor';
import type { BackendView } from '../../proxy-core/contract/config-api';
import { MODES, type Mode } from '../../proxy-core/contract/switches';
import { api } from '../api/client';
import { backendPath, nameOf } from '../api/config';
import { useAction } from '../api/queries';
import { Badge } from '../ui/badge';
import { confirm } from '../ui/confirm';
import { Segmented } from '../ui/segmented';

export const MODE_NAMES: Record<Mode, string> = { off: 'Off', shadow: 'Shadow', on: 'On' };
export const MODE_CHOICES = MODES.map((value) => ({ value, label: MODE_NAMES[value] }));
export const MODE_MEANINGS: Record<Mode, string> = {
  off: 'Requests are relayed byte for byte.',
  shadow: 'The journal says what would have been done. No byte of a turn changes.',
  on: 'Guards step in when a turn goes wrong.',
};

const TONES = { off: 'neutral', shadow: 'warn', on: 'good' } as const;

export function ModeBadge({ mode }: { mode: Mode }) {
  return <Badge tone={TONES[mode]}>{MODE_NAMES[mode]}</Badge>;
}

/** Saves at once. On a backend that charges, it says so first. */
export function BackendMode({ backend, cloud }: { backend: BackendView; cloud: boolean }) {
  const save = useAction('config', (harness: Mode) =>
    api.patch(backendPath(backend.id), { harness, base_version: backend.version }),
  );
  const choose = async (mode: Mode) => {
    const raises = MODES.indexOf(mode) > MODES.indexOf(backend.harness);
    const title = `Set the conductor to ${mode} for ${nameOf(backend)}?`;
    if (cloud && raises && !(await confirm({ title, body: CLOUD_NOTICE, action: `Set to ${mode}`, danger: false })))
      return;
    save.mutate(mode);
  };
  return (
    <Segmented
      label={`Conductor mode of ${nameOf(backend)}`}
      value={save.isPending ? save.variables : backend.harness}
      onChange={choose}
      options={MODE_CHOICES}
      disabled={Boolean(backend.locks.harness)}
    />
  );
}

/** Settings name only what differs from the `usual` mode. */
export function withMode(
  modes: Partial<Record<string, Mode>>,
  key: string,
  mode: Mode,
  usual: Mode,
): Record<string, Mode> {
  const entries = Object.entries({ ...modes, [key]: mode === usual ? undefined : mode });
  return Object.fromEntries(entries.flatMap(([name, chosen]) => (chosen ? [[name, chosen]] : [])));
}
