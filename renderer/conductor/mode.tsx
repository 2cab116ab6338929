import type { BackendView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { CLOUD_NOTICE, MODES } from '../../proxy-core/contract/modes';
import type { Mode } from '../../proxy-core/contract/switches';
import { useBackendField } from '../backends/use-backend-field';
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

export const MODE_TONES = { off: 'neutral', shadow: 'warn', on: 'good' } as const;

export function ModeBadge({ mode }: { mode: Mode }) {
  return <Badge tone={MODE_TONES[mode]}>{MODE_NAMES[mode]}</Badge>;
}

/** Saves at once. On a backend that charges, it says so first. */
export function BackendMode({ backend, kind }: { backend: BackendView; kind: KindInfo }) {
  const [shown, save] = useBackendField(backend, 'harness');
  const choose = async (mode: Mode) => {
    const raises = MODES.indexOf(mode) > MODES.indexOf(shown);
    const title = `Set the conductor to ${mode} for ${nameOf(backend)}?`;
    if (
      kind.cloud &&
      raises &&
      !(await confirm({ title, body: CLOUD_NOTICE, action: `Set to ${mode}`, danger: false }))
    )
      return;
    save(mode);
  };
  return (
    <Segmented
      label={`Conductor mode of ${nameOf(backend)}`}
      value={shown}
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
